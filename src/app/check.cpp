#include <fmt/core.h>

#include "app/commands.h"
#include "app/console.h"
#include "io/load_scene.h"
#include "render/shot.h"

namespace twinlight {

ExitCode run_check(const std::filesystem::path& input, bool strict) {
  // Unlike a render, a strict check goes on after the first warning.
  int warnings = 0;
  const Warn report = strict ? Warn(print_error) : warning_printer();
  const Warn count = [&](const std::string& message) {
    ++warnings;
    report(message);
  };
  warn_if_empty(load_input(input, count, {.animations = {"all"}}, Faults::all).scene, input,
                warning_printer(true));
  if (warnings == 0) fmt::print("{}: no problems\n", printable(input.string()));
  return strict && warnings > 0 ? ExitCode::bad_file : ExitCode::done;
}

}  // namespace twinlight
