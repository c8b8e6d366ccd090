#include <unistd.h>

#include <cstdlib>

#include "app/commands.h"
#include "viewer/no_display.h"

namespace twinlight {

ExitCode run_view(const std::filesystem::path& input, const Settings& /*settings*/, const char* const* argv) {
  // Such a machine may also lack the libraries without which the other program cannot start.
  if (!std::getenv("DISPLAY") && !std::getenv("WAYLAND_DISPLAY")) fail_without_display(input);
  const std::filesystem::path viewer =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("twinlight-view");
  execv(viewer.c_str(), const_cast<char* const*>(argv));
  throw DeviceError("cannot start " + viewer.string() + ": " + std::generic_category().message(errno));
}

}  // namespace twinlight
