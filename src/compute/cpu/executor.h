// The CPU's memory and launches, on a pool of threads. cuda/executor.cuh has the same operations.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "compute/cpu_threads.h"
#include "core/math.h"

namespace twinlight {

class Executor {
 public:
  static constexpr bool kIsGpu = false;
  using Moment = std::chrono::steady_clock::time_point;

  /// With 0 threads, it takes all that the process may use.
  Executor(int /*index*/, int threads) : threads_(threads) {}

  /// Must precede other calls on a thread that may have used another device since.
  void make_current() const {}
  int processor_count() const { return threads_.count(); }

  /// A cudaStream_t, or null.
  static void* stream() { return nullptr; }
  /// Whether kernels can use this memory.
  static bool holds(const void* /*memory*/) { return true; }

  /// Either side may be the host's. Host memory is done with when this returns.
  void copy_bytes(void* to, const void* from, size_t bytes) const;
  void fill_bytes(void* to, int value, size_t bytes) const;
  /// Waits for all work so far.
  void synchronize() const {}

  /// step(i) for every i below count, in any order. On a GPU, kBlocksPerSm trades registers for warps.
  template <int kBlocksPerSm = 1, class Step>
  void for_each(u32 count, const Step& step) const {
    for_each_range(count, kItemsPerTask, [&](u32 first, u32 end) {
      const Step own = step;  // a local copy cannot alias what the step writes
      for (u32 i = first; i < end; ++i) own(i);
    });
  }

  /// step(x, y, layer) for every pixel, with neighbours running together.
  template <int kBlocksPerSm = 1, class Step>
  void for_each_pixel(int width, int height, int layers, const Step& step) const {
    for_each_tile(width, height, layers, {kTaskWidth, kTaskHeight}, 1, [&](auto tiles) {
      const Step own = step;
      tiles([&](int left, int top, int layer) {
        for (int y = top; y < min_of(top + kTaskHeight, height); ++y)
          for (int x = left; x < min_of(left + kTaskWidth, width); ++x) own(x, y, layer);
      });
    });
  }

  /// step(i, scratch) for every i below count. On a GPU a whole warp runs each: see warp.h.
  template <class Scratch, class Step>
  void for_each_warp(u32 count, const Step& step) const {
    for_each_range(count, 1, [&](u32 first, u32 end) {
      const auto scratch = std::make_unique_for_overwrite<Scratch>();
      for (u32 i = first; i < end; ++i) step(i, *scratch);
    });
  }

  /// For CPU schedulers: work(tiles) for each thread's share of the tiles, which is no smaller than `grain`.
  /// tiles(visit) calls visit(left, top, layer) for each of them.
  template <class Work>
  void for_each_tile(int width, int height, int layers, glm::ivec2 size, u32 grain, const Work& work) const {
    const int across = divide_up(width, size.x), down = divide_up(height, size.y);
    for_each_range(u32(across) * down * layers, grain, [&](u32 first, u32 end) {
      work([&](auto visit) {
        for (int i = int(first); i < int(end); ++i)
          visit(i % across * size.x, i / across % down * size.y, i / across / down);
      });
    });
  }

  /// For CPU schedulers: work(first, end) over ranges that cover `count`, split no finer than `grain`.
  void for_each_range(u32 count, u32 grain, const std::function<void(u32, u32)>& work) const;
  /// For CPU schedulers: a number below processor_count() that no other running task has.
  static int thread_index();

  /// The time at which the work so far is done.
  Moment now() const { return std::chrono::steady_clock::now(); }
  static double milliseconds_between(Moment start, Moment stop) {
    return std::chrono::duration<double, std::milli>(stop - start).count();
  }

 protected:
  static void* allocate_bytes(size_t bytes);
  static void release_bytes(void* memory) noexcept;

 private:
  static constexpr u32 kItemsPerTask = 256;
  static constexpr int kTaskWidth = 32, kTaskHeight = 16;

  CpuThreads threads_;
};

}  // namespace twinlight
