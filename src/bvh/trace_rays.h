// Runs a RayJob on the whole device.
#pragma once

#include "bvh/ray_job.h"
#include "compute/buffer.h"

#ifdef __CUDACC__
#include "bvh/cuda/refilling_kernel.cuh"
#endif

namespace twinlight {

/// For rays whose neighbours in the array go the same way.
template <class Job>
void trace_coherent(Device& device, const Job& job, u32 count) {
  device.for_each<kTraceBlocksPerSm>(count, job);
}

/// For all other rays. `count` is in the device's memory, so that a wavefront never waits for the host.
template <class Job>
void trace_incoherent(Device& device, const Job& job, const u32* count) {
#ifdef __CUDACC__
  Buffer<u32> claimed(device, 1);
  claimed.fill_bytes(0);
  refilling_kernel<<<device.processor_count() * kTraceBlocksPerSm, kBlockSize, 0, device.stream()>>>(
      job, count, claimed.data());
  check(cudaGetLastError());
#else
  device.for_each(*count, job);
#endif
}

}  // namespace twinlight
