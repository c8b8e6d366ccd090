#include <fmt/core.h>

#include "app/commands.h"
#include "app/console.h"
#include "app/thread_limit.h"
#include "viewer/window/window.h"

namespace twinlight {

ExitCode run_view(const std::filesystem::path& input, const Settings& settings, const char* const* /*argv*/) {
  const tbb::global_control thread_limit = limit_threads(settings.threads);
  const auto print_result = [](const std::string& text) {
    fmt::print("{}\n", text);
    (void)std::fflush(stdout);
  };
  viewer::run_window(input, settings, {print_result, print_note, warning_printer(), print_fault});
  return ExitCode::done;
}

}  // namespace twinlight
