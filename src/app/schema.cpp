#include <fmt/core.h>

#include "app/commands.h"
#include "io/scene_file/describe.h"

namespace twinlight {

ExitCode run_schema(bool reference) {
  fmt::print("{}", reference ? scene_file::reference_text() : scene_file::schema_text());
  return ExitCode::done;
}

}  // namespace twinlight
