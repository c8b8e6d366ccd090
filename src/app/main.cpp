#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "app/command_line.h"
#include "app/console.h"
#include "io/output_set.h"

namespace twinlight {
namespace {

std::atomic<int> caught_signal = 0;

void end_if_interrupted() {
  if (caught_signal == 0) return;
  (void)std::signal(caught_signal, SIG_DFL);
  (void)std::raise(caught_signal);
}

// While files are being written, the signal waits until they are removed.
void interrupt(int signal) {
  caught_signal = signal;
  if (!OutputSet::cancel_all()) end_if_interrupted();
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, SIG_IGN) != SIG_IGN) (void)std::signal(signal, interrupt);
  (void)std::signal(SIGXFSZ, SIG_IGN);  // a file past the size limit is then a failed write
}

ExitCode fail(ExitCode code, std::string_view message) {
  end_if_interrupted();
  print_error(message);
  return code;
}

ExitCode run(int argc, const char* const* argv) try {
  handle_signals();
  const ExitCode code = run_command_line(argc, argv);
  end_if_interrupted();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw FileError("cannot write to standard output");
  return code;
} catch (const UsageError& error) {
  return fail(ExitCode::bad_usage, error.what());
} catch (const DeviceError& error) {
  return fail(ExitCode::no_device, error.what());
} catch (const std::bad_alloc&) {
  return fail(ExitCode::no_device, "the machine is out of memory");
} catch (const std::exception& error) {
  return fail(ExitCode::bad_file, error.what());
}

}  // namespace
}  // namespace twinlight

int main(int argc, char** argv) {
  // Everything is written by now, and the system reclaims the rest faster than the libraries' exit handlers.
  std::quick_exit(int(twinlight::run(argc, argv)));
}
