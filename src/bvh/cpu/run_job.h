// How a CPU runs a RayJob.
#pragma once

#include "bvh/ray_job.h"
#include "compute/buffer.h"

namespace twinlight {

inline constexpr u32 kRaysInBatch = 32 * kRaysInFlight;

/// The rays from `first` to before `end`, on the calling thread.
template <class Job>
void trace_range(const Job& job, u32 first, u32 end, bool are_coherent) {
  while (first < end) {
    Hit hits[kRaysInBatch];
    const AlphaCall is_solid = AlphaCall::to(job.is_solid, first);
    u32 count = min_of(end - first, are_coherent ? kRaysInFlight : kRaysInBatch);
    const BundleOutcome outcome =
        are_coherent ? walk_as_bundle(job.tree, Job::kAsks, job.rays + first, count, is_solid, hits)
                     : BundleOutcome::refused;
    if (outcome == BundleOutcome::given_up) count = min_of(end - first, 4 * kRaysInFlight);
    if (outcome != BundleOutcome::done)
      walk_together(job.tree, Job::kAsks, job.rays + first, count, is_solid, hits);
    for (u32 i = 0; i < count; ++i) job.finish(first + i, hits[i]);
    first += count;
  }
}

template <class Job>
void trace_on_all_threads(Device& device, const Job& job, u32 count, bool are_coherent) {
  device.for_each_range(divide_up(count, kRaysInBatch), 1, [&](u32 first, u32 end) {
    trace_range(job, first * kRaysInBatch, min_of(end * kRaysInBatch, count), are_coherent);
  });
}

template <class Job>
void trace_coherent(Device& device, const Job& job, u32 count) {
  trace_on_all_threads(device, job, count, true);
}

template <class Job>
void trace_incoherent(Device& device, const Job& job, const u32* count) {
  trace_on_all_threads(device, job, *count, false);
}

template <Query kQuery, class Job>
void trace_pixels(Device& device, const Job& job, int width, int height, int layers) {
  constexpr int kSide = 8;
  static_assert(kSide * kSide == kRaysInFlight);
  device.for_each_tile(width, height, layers, glm::ivec2(kSide), 4, [&](auto tiles) {
    tiles([&](int left, int top, int layer) {
      const int columns = min_of(kSide, width - left), count = columns * min_of(kSide, height - top);
      Ray rays[kRaysInFlight];
      for (int i = 0; i < count; ++i) rays[i] = job.ray(left + i % columns, top + i / columns, layer);
      const auto finish = [&](int i, Hit hit) {
        job.finish(left + i % columns, top + i / columns, layer, hit);
      };
      const auto is_solid = [&](u32 /*ray_index*/, Hit hit) { return job.is_solid(0, hit); };
      trace_range(RayJob<kQuery, decltype(finish), decltype(is_solid)>{job.tree, rays, finish, is_solid}, 0,
                  count, true);
    });
  });
}

}  // namespace twinlight
