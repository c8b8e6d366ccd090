#include "compute/cpu_threads.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace twinlight {
namespace {

struct Arenas {
  std::mutex mutex;
  std::set<tbb::task_arena*> all;
};

// It is never destroyed, since a user's static objects may outlive ours.
Arenas& arenas() {
  static auto* const only = new Arenas;
  return *only;
}

}  // namespace

struct CpuThreads::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

CpuThreads::CpuThreads(int count) : count_(tbb::info::default_concurrency()) {
  if (count > 0) count_ = std::min(count, count_);
  arena_ = std::make_unique<Arena>(count_);
  const std::scoped_lock lock(arenas().mutex);
  arenas().all.insert(arena_.get());
}

CpuThreads::~CpuThreads() {
  const std::scoped_lock lock(arenas().mutex);
  arenas().all.erase(arena_.get());
}

void CpuThreads::run(const std::function<void()>& work) const { arena_->execute(work); }

bool CpuThreads::end_all() {
  const std::scoped_lock lock(arenas().mutex);
  for (tbb::task_arena* arena : arenas().all) arena->terminate();
  tbb::task_scheduler_handle scheduler(tbb::attach{});
  return tbb::finalize(scheduler, std::nothrow);
}

}  // namespace twinlight
