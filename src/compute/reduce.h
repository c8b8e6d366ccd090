// Reduction on a device. A file of its own, because CUB is slow to compile.
#pragma once

#include "compute/buffer.h"
#include "core/geometry.h"

#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_reduce.cuh>

#include "compute/cuda/run_cub.cuh"
#endif

namespace twinlight {

/// Combines map(i) for all i below count, and waits for the result. For that to be the same on every device,
/// `combine` must be exact: integer sums, or minima and maxima.
template <class T, class Map, class Combine>
T reduce(Device& device, u32 count, T identity, Map map, Combine combine) {
#ifdef __CUDACC__
  const Buffer<T> total(device, 1);
  run_cub(device, [&](void* work, size_t& bytes) {
    return cub::DeviceReduce::TransformReduce(work, bytes, thrust::counting_iterator<u32>(0), total.data(),
                                              count, combine, map, identity, device.stream());
  });
  return device.read(total.data());
#else
  std::vector<T> of_thread(device.processor_count(), identity);
  device.for_each_range(count, 4096, [&](u32 first, u32 end) {
    T own = identity;
    for (u32 i = first; i < end; ++i) own = combine(own, map(i));
    of_thread[Device::thread_index()] = combine(of_thread[Device::thread_index()], own);
  });
  for (const T& own : of_thread) identity = combine(identity, own);
  return identity;
#endif
}

struct MergeBoxes {
  TL_INLINE Box operator()(Box a, Box b) const { return merge(a, b); }
};

template <class BoxOf>
Box merged_boxes(Device& device, u32 count, BoxOf box_of) {
  return reduce(device, count, Box::empty(), box_of, MergeBoxes());
}

}  // namespace twinlight
