#include "compute/cpu/executor.h"

#include <sys/mman.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstdlib>

#include "core/error.h"

namespace twinlight {
namespace {

constexpr size_t kCacheLine = 128, kHugePage = size_t(2) << 20;

// Large copies and fills are bound by page faults, which threads can take side by side.
void for_each_page(const Executor& executor, size_t bytes, const std::function<void(size_t, size_t)>& work) {
  executor.for_each_range(u32(divide_up(bytes, kHugePage)), 1, [&](u32 first, u32 end) {
    work(first * kHugePage, min_of(end * kHugePage, bytes) - first * kHugePage);
  });
}

}  // namespace

struct Executor::Threads {
  explicit Threads(int count) : arena(count) {}
  tbb::task_arena arena;
};

Executor::Executor(int /*index*/, int threads) {
  const int available = tbb::info::default_concurrency();
  threads_ = std::make_unique<Threads>(threads > 0 ? min_of(threads, available) : available);
}

Executor::~Executor() = default;

int Executor::processor_count() const { return threads_->arena.max_concurrency(); }

int Executor::thread_index() { return tbb::this_task_arena::current_thread_index(); }

void Executor::for_each_range(u32 count, u32 grain, const std::function<void(u32, u32)>& work) const {
  threads_->arena.execute([&] {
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

void* Executor::allocate_bytes(size_t bytes) {
  const size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine, padded = round_up(bytes, alignment);
  void* memory = std::aligned_alloc(alignment, padded);
  if (!memory) throw DeviceError("the machine is out of memory; try a smaller --size");
  // Only advice: trees and textures are read at random, and small pages would miss the TLB.
  if (alignment == kHugePage) madvise(memory, padded, MADV_HUGEPAGE);
  return memory;
}

void Executor::release_bytes(void* memory) noexcept { std::free(memory); }

}  // namespace twinlight
