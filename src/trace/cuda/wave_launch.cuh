// How a GPU runs waves: one by one, with each stage a kernel. cpu/wave_launch.h has the same functions, and
// states their contracts.
#pragma once

#include "bvh/trace_rays.h"

namespace twinlight {

inline constexpr u32 kMostPathsInWave = 1 << 28;

template <class Run>
void for_each_wave(Device& /*device*/, u32 count, const Run& run) {
  for (u32 i = 0; i < count; ++i) run(i, 0);
}

inline void mark_stage(Device& device, const char* name) { device.begin_stage(name); }

// Looking makes the host wait, so it is done only on unusually long paths.
inline bool is_known_empty(Device& device, const u32* count, u32 bounce) {
  return bounce % 12 == 11 && device.read(count) == 0;
}

template <class Step>
void run_stage(Device& device, u32 count, const Step& step) {
  device.for_each(count, step);
}

template <class Job>
void run_coherent_rays(Device& device, const Job& job, u32 count) {
  trace_coherent(device, job, count);
}

template <class Job>
void run_incoherent_rays(Device& device, const Job& job, const u32* count) {
  trace_incoherent(device, job, count);
}

inline constexpr int kQueueingBlocksPerSm = 6;

// Whole blocks run the step, as claim_place needs. They loop, so that a queue that has drained does not cost
// the launch of all the blocks that it might have needed.
template <class Step>
__global__ void __launch_bounds__(kBlockSize, kQueueingBlocksPerSm)
    queueing_kernel(const u32* count, const __grid_constant__ Step step) {
  const u32 end = *count;
  for (u32 first = blockIdx.x * kBlockSize; first < end; first += gridDim.x * kBlockSize)
    step(first + threadIdx.x);
}

template <class Step>
void run_queueing_stage(Device& device, const u32* count, u32 most, const Step& step) {
  constexpr u32 kBlocksPerPlace = 8;
  const u32 blocks =
      min_of(divide_up(most, kBlockSize), device.processor_count() * kQueueingBlocksPerSm * kBlocksPerPlace);
  queueing_kernel<<<blocks, kBlockSize, 0, device.stream()>>>(count, step);
  check(cudaGetLastError());
}

// One atomic for the block. One for each warp, all on the same address, would take as long as the shading.
TL_INLINE u32 claim_place(bool wanted, u32& length) {
#ifdef __CUDA_ARCH__
  __shared__ u32 next_free;
  const u32 in_block = __syncthreads_count(wanted);
  if (threadIdx.x == 0 && in_block > 0) next_free = atomicAdd(&length, in_block);
  __syncthreads();
  return wanted ? atomicAdd(&next_free, 1) : kNone;
#else
  return wanted ? length : kNone;  // nvcc compiles steps for the host too, but nothing runs them there
#endif
}

}  // namespace twinlight
