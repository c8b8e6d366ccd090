#include <cstdio>
#include <cstdlib>

#include "app/command_line.h"
#include "app/console.h"
#include "app/signals.h"

namespace twinlight {
namespace {

constexpr const char* kLostResults = "cannot write to standard output";

ExitCode fail(ExitCode code, std::string_view message) {
  if (!is_cancelled()) print_error(message);
  end_if_interrupted();
  return code;
}

ExitCode run(int argc, const char* const* argv) try {
  handle_signals();
  const ExitCode code = run_command_line(argc, argv);
  end_if_interrupted();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw FileError(kLostResults);
  return code;
} catch (const SceneFileFaults& faults) {
  for (const SceneFileFault& fault : faults.all) print_fault(fault);
  return ExitCode::bad_file;
} catch (const UsageError& error) {
  return fail(ExitCode::bad_usage, error.what());
} catch (const DeviceError& error) {
  return fail(ExitCode::no_device, error.what());
} catch (const std::bad_alloc&) {
  return fail(ExitCode::no_device, "the machine is out of memory");
} catch (const std::exception& error) {
  return fail(ExitCode::bad_file, std::ferror(stdout) ? kLostResults : error.what());
}

}  // namespace
}  // namespace twinlight

int main(int argc, char** argv) {
  // Everything is written by now, and the system reclaims the rest faster than the libraries' exit handlers.
  std::quick_exit(int(twinlight::run(argc, argv)));
}
