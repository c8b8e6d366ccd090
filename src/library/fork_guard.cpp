#include "library/fork_guard.h"

#include <pthread.h>

#include <atomic>
#include <mutex>

#include "compute/cpu_threads.h"
#include "core/error.h"

namespace twinlight {
namespace {

// A fork concerns the whole process, so this cannot be passed in.
struct {
  std::mutex entrance;
  std::atomic<int> calls = 0;
  bool has_threads = false, is_spoiled = false;
} forking;

void before_fork() {
  forking.entrance.lock();
  if (forking.has_threads && !forking.is_spoiled)
    forking.has_threads = forking.calls > 0 || !CpuThreads::end_all();
}

void in_parent() { forking.entrance.unlock(); }

void in_child() {
  forking.is_spoiled |= forking.has_threads;
  forking.entrance.unlock();
}

}  // namespace

ForkGuard::ForkGuard() {
  [[maybe_unused]] static const int registered = pthread_atfork(before_fork, in_parent, in_child);
  if (!is_safe())
    throw DeviceError(
        "this process was forked while another thread had twinlight in use; spawn the workers instead");
  const std::scoped_lock lock(forking.entrance);
  ++forking.calls;
  forking.has_threads = true;
}

ForkGuard::~ForkGuard() { --forking.calls; }

bool ForkGuard::is_safe() { return !forking.is_spoiled; }

}  // namespace twinlight
