// Where a GPU's memory comes from.
#pragma once

#include "compute/cuda/check.cuh"

namespace twinlight {

using MemoryPool = Owned<cudaMemPool_t, cudaMemPoolDestroy>;

/// It keeps what is freed, so a second frame or build never calls into the driver's allocator.
inline MemoryPool make_memory_pool(int gpu) {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = gpu;
  cudaMemPool_t created = nullptr;
  check(cudaMemPoolCreate(&created, &properties));
  MemoryPool pool(created);
  u64 keep_all = ~u64(0);
  check(cudaMemPoolSetAttribute(created, cudaMemPoolAttrReleaseThreshold, &keep_all));
  return pool;
}

}  // namespace twinlight
