// How a GPU runs a RayJob. A tree with instances has kernels of its own, so that a flat one pays nothing for
// them.
#pragma once

#include "bvh/cuda/refilling_kernel.cuh"
#include "compute/buffer.h"

namespace twinlight {

/// Right for camera rays, where neighbours take the same steps.
template <class Walk, class Job>
struct ThreadForEachRay {
  Job job;

  TL_INLINE void operator()(u32 index) const {
    job.finish(index, walk_to_end<Walk>(job.tree, load_constant(job.rays + index), index, job.is_solid));
  }
};

template <class Walk, class Job>
struct ThreadForEachPixel {
  Job job;

  TL_INLINE void operator()(int x, int y, int layer) const {
    job.finish(x, y, layer, walk_to_end<Walk>(job.tree, job.ray(x, y, layer), 0, job.is_solid));
  }
};

template <Query kQuery, class Launch>
void with_walk(TreeView tree, const Launch& launch) {
  if (tree.instances)
    launch(std::type_identity<Traversal<kQuery, true>>());
  else
    launch(std::type_identity<Traversal<kQuery, false>>());
}

template <class Job>
void trace_coherent(Device& device, const Job& job, u32 count) {
  with_walk<Job::kAsks>(job.tree, [&]<class Walk>(std::type_identity<Walk>) {
    device.for_each<Walk::kBlocksPerSm>(count, ThreadForEachRay<Walk, Job>{job});
  });
}

template <class Job>
void trace_incoherent(Device& device, const Job& job, const u32* count) {
  Buffer<u32> claimed(device, 1);
  claimed.fill_bytes(0);
  with_walk<Job::kAsks>(job.tree, [&]<class Walk>(std::type_identity<Walk>) {
    const int blocks = device.processor_count() * kRefillingBlocksPerSm<Walk, Job>;
    refilling_kernel<Walk><<<blocks, kBlockSize, 0, device.stream()>>>(job, count, claimed.data());
  });
  check(cudaGetLastError());
}

template <Query kQuery, class Job>
void trace_pixels(Device& device, const Job& job, int width, int height, int layers) {
  with_walk<kQuery>(job.tree, [&]<class Walk>(std::type_identity<Walk>) {
    device.for_each_pixel<Walk::kBlocksPerSm>(width, height, layers, ThreadForEachPixel<Walk, Job>{job});
  });
}

}  // namespace twinlight
