#include "compute/cpu/executor.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "compute/host_memory.h"

namespace twinlight {
namespace {

// Large copies and fills are bound by page faults, which threads can take side by side.
void for_each_page(const Executor& executor, size_t bytes, const std::function<void(size_t, size_t)>& work) {
  executor.for_each_range(u32(divide_up(bytes, kHugePage)), 1, [&](u32 first, u32 end) {
    work(first * kHugePage, min_of(end * kHugePage, bytes) - first * kHugePage);
  });
}

}  // namespace

int Executor::thread_index() { return tbb::this_task_arena::current_thread_index(); }

void Executor::for_each_range(u32 count, u32 grain, const std::function<void(u32, u32)>& work) const {
  threads_.run([&] {
    tbb::parallel_for(tbb::blocked_range<u32>(0, count, grain),
                      [&](const tbb::blocked_range<u32>& range) { work(range.begin(), range.end()); });
  });
}

void Executor::copy_bytes(void* to, const void* from, size_t bytes) const {
  for_each_page(*this, bytes, [&](size_t offset, size_t count) {
    std::memcpy(static_cast<u8*>(to) + offset, static_cast<const u8*>(from) + offset, count);
  });
}

void Executor::fill_bytes(void* to, int value, size_t bytes) const {
  for_each_page(*this, bytes, [&](size_t offset, size_t count) {
    std::memset(static_cast<u8*>(to) + offset, value, count);
  });
}

void* Executor::allocate_bytes(size_t bytes) { return allocate_on_host(bytes); }

void Executor::release_bytes(void* memory) noexcept { std::free(memory); }

}  // namespace twinlight
