// A GPU's memory and launches, all in order on one stream. cpu/executor.h has the same operations, and
// states their contracts.
#pragma once

#include <functional>

#include "compute/cuda/memory_pool.cuh"
#include "core/math.h"

namespace twinlight {

inline constexpr u32 kBlockSize = 128;
// A block takes 16 x 8 pixels and each of its warps 8 x 4, which share triangles and texels.
inline constexpr int kPixelBlockWidth = 16, kPixelBlockHeight = 8, kWarpWidth = 8;

/// For __launch_bounds__: as many of the wanted blocks as a multiprocessor is sure to hold.
TL_HOST_DEVICE constexpr int blocks_that_fit(int threads, int wanted) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
  const int most_blocks = 32, most_threads = 2048;
#elif __CUDA_ARCH__ == 750
  const int most_blocks = 16, most_threads = 1024;
#else
  const int most_blocks = 16, most_threads = 1536;
#endif
  const int most = most_threads / threads < most_blocks ? most_threads / threads : most_blocks;
  return wanted < most ? wanted : most;
}

template <int kBlocksPerSm, class Step>
__global__ void __launch_bounds__(kBlockSize, blocks_that_fit(kBlockSize, kBlocksPerSm))
    for_each_kernel(u32 count, const __grid_constant__ Step step) {
  const u32 i = blockIdx.x * kBlockSize + threadIdx.x;
  if (i < count) step(i);
}

template <int kBlocksPerSm, class Step>
__global__ void __launch_bounds__(kBlockSize, blocks_that_fit(kBlockSize, kBlocksPerSm))
    for_each_pixel_kernel(int width, int height, const __grid_constant__ Step step) {
  const int x = int(blockIdx.x * kPixelBlockWidth + threadIdx.z * kWarpWidth + threadIdx.x);
  const int y = int(blockIdx.y * kPixelBlockHeight + threadIdx.y);
  if (x < width && y < height) step(x, y, int(blockIdx.z));
}

template <class Scratch, class Step>
__global__ void __launch_bounds__(32) for_each_warp_kernel(const __grid_constant__ Step step) {
  __shared__ Scratch scratch;
  step(blockIdx.x, scratch);
}

class Staging;

class Executor {
 public:
  static constexpr bool kIsGpu = true;
  using Moment = Event;

  Executor(int index, int threads);
  ~Executor();

  void make_current() const { check(cudaSetDevice(index_)); }
  cudaStream_t stream() const { return stream_.get(); }
  int processor_count() const { return processor_count_; }

  bool holds(const void* memory) const;
  void copy_bytes(void* to, const void* from, size_t bytes) const;
  void fill_bytes(void* to, int value, size_t bytes) const;
  void synchronize() const { check(cudaStreamSynchronize(stream())); }

  template <int kBlocksPerSm = 1, class Step>
  void for_each(u32 count, const Step& step) const {
    if (count == 0) return;
    for_each_kernel<kBlocksPerSm><<<(count - 1) / kBlockSize + 1, kBlockSize, 0, stream()>>>(count, step);
    check(cudaGetLastError());
  }

  template <int kBlocksPerSm = 1, class Step>
  void for_each_pixel(int width, int height, int layers, const Step& step) const {
    if (width == 0 || height == 0 || layers == 0) return;
    const dim3 grid(divide_up(width, kPixelBlockWidth), divide_up(height, kPixelBlockHeight), layers);
    const dim3 block(kWarpWidth, kPixelBlockHeight, kPixelBlockWidth / kWarpWidth);
    for_each_pixel_kernel<kBlocksPerSm><<<grid, block, 0, stream()>>>(width, height, step);
    check(cudaGetLastError());
  }

  // One warp to a block: most warps finish early, and must not wait for a neighbour to free their place.
  template <class Scratch, class Step>
  void for_each_warp(u32 count, const Step& step) const {
    if (count == 0) return;
    for_each_warp_kernel<Scratch><<<count, 32, 0, stream()>>>(step);
    check(cudaGetLastError());
  }

  /// Runs the launches of `first` on a second stream, beside those of `second`. Later work waits for both.
  void overlap(const std::function<void()>& first, const std::function<void()>& second);

  Moment now() const;
  static double milliseconds_between(const Moment& start, const Moment& stop);

 protected:
  void* allocate_bytes(size_t bytes) const;
  void release_bytes(void* memory) const noexcept { cudaFreeAsync(memory, stream()); }

 private:
  int index_, processor_count_ = 0;
  MemoryPool pool_;
  Stream stream_, side_stream_;
  Event handover_;
  std::unique_ptr<Staging> staging_;
};

}  // namespace twinlight
