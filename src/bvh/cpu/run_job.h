// How a CPU runs a RayJob. Coherent rays take the same way as others.
#pragma once

#include "bvh/cpu/walk.h"
#include "compute/buffer.h"

namespace twinlight {

/// The rays from `first` to before `end`, on the calling thread.
template <class Job>
void trace_range(const Job& job, u32 first, u32 end) {
  for (; first < end; first += kRaysInFlight) {
    const u32 count = min_of(end - first, kRaysInFlight);
    Hit hits[kRaysInFlight];
    walk_together(job.tree, Job::kAsks, job.rays + first, count, AlphaCall::to(job.is_solid, first), hits);
    for (u32 i = 0; i < count; ++i) job.finish(first + i, hits[i]);
  }
}

template <class Job>
void trace_coherent(Device& device, const Job& job, u32 count) {
  device.for_each_range(divide_up(count, kRaysInFlight), 4, [&](u32 first, u32 end) {
    trace_range(job, first * kRaysInFlight, min_of(end * kRaysInFlight, count));
  });
}

template <class Job>
void trace_incoherent(Device& device, const Job& job, const u32* count) {
  trace_coherent(device, job, *count);
}

}  // namespace twinlight
