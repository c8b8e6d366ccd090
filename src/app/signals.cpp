#include "app/signals.h"

#include <atomic>
#include <csignal>

#include "core/stopwatch.h"
#include "io/output_set.h"

namespace twinlight {
namespace {

// Wrappers such as `timeout` send one signal twice, to the program and to its group. No finger is this quick.
constexpr double kEchoMs = 50;

const Stopwatch program_clock;
std::atomic<bool> defers_ctrl_c = false;
std::atomic<double> asked_to_stop_ms = 0;
std::atomic<int> fatal_signal = 0;

bool only_asks_to_stop(int signal) {
  if (signal != SIGINT || !defers_ctrl_c) return false;
  const double now_ms = program_clock.milliseconds();
  double first_ms = 0;
  return asked_to_stop_ms.compare_exchange_strong(first_ms, now_ms) || now_ms - first_ms < kEchoMs;
}

// While files are being written, the signal waits until they are removed.
void interrupt(int signal) {
  if (only_asks_to_stop(signal)) return;
  fatal_signal = signal;
  if (!OutputSet::cancel_all()) end_if_interrupted();
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(signal, SIG_IGN) != SIG_IGN) (void)std::signal(signal, interrupt);
  // A file past the size limit, or a closed pipe, is then a failed write.
  for (const int signal : {SIGXFSZ, SIGPIPE}) (void)std::signal(signal, SIG_IGN);
}

void defer_ctrl_c() { defers_ctrl_c = true; }

bool is_asked_to_stop() { return asked_to_stop_ms > 0; }

bool is_cancelled() { return fatal_signal != 0; }

void end_if_interrupted() {
  if (!is_cancelled() && !is_asked_to_stop()) return;
  const int signal = is_cancelled() ? fatal_signal.load() : SIGINT;
  (void)std::signal(signal, SIG_DFL);
  (void)std::raise(signal);
}

}  // namespace twinlight
