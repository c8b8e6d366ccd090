// Persistent warps that give finished lanes new rays: Aila and Laine 2009, "Understanding the Efficiency of
// Ray Traversal on GPUs".
#pragma once

#include "bvh/compressed/traversal.h"
#include "compute/device.h"
#include "compute/warp.h"

namespace twinlight {

/// An alpha test that says it is large would make the walk spill its registers.
template <class Walk, class Job>
inline constexpr int kRefillingBlocksPerSm =
    requires(Job job) { job.is_solid.kIsLarge; } ? 4 : Walk::kBlocksPerSm;

template <class Walk, class Job>
__global__ void __launch_bounds__(kBlockSize, (kRefillingBlocksPerSm<Walk, Job>))
    // NOLINTNEXTLINE(readability-function-cognitive-complexity): its loops share one walk's registers
    refilling_kernel(const __grid_constant__ Job job, const u32* ray_count, u32* claimed) {
  // A step costs as much for one lane as for all, so the rarer steps wait for this many.
  constexpr u32 kLanesForRefill = 8, kLanesForTriangles = 8;
  const u32 lane = threadIdx.x % kWarpSize, count = *ray_count;
  const auto lanes = [](bool condition) { return count_bits(__ballot_sync(kAllLanes, condition)); };

  typename Walk::Stack stack;
  Walk walk;
  walk.stop();
  u32 index = kNone;
  u32 next = 0, end = 0;  // rays that the warp has claimed but not started
  for (;;) {
    if (next == end) {
      if (lane == 0) next = atomicAdd(claimed, kWarpSize);
      next = __shfl_sync(kAllLanes, next, 0);
      end = next + kWarpSize;
    }
    // Idle lanes hand in their results and take the next rays.
    const u32 idle = __ballot_sync(kAllLanes, walk.is_done());
    if (walk.is_done()) {
      if (index != kNone) job.finish(index, walk.hit());
      index = next + count_bits(idle & bits_below(lane));
      if (index < min(end, count))
        walk.start(job.tree, load_constant(job.rays + index), stack);
      else
        index = kNone;
    }
    const bool drained = next >= count;
    if (drained && idle == kAllLanes) return;
    if (!drained) next = min(next + count_bits(idle), end);

    // Walk until enough lanes are idle again.
    const u32 fewest_busy = drained ? 1 : kWarpSize - kLanesForRefill + 1;
    do {
      if (walk.wants_node()) walk.visit_node(job.tree, stack);
      while (lanes(walk.wants_triangle()) >= (lanes(walk.wants_node()) > 0 ? kLanesForTriangles : 1))
        if (walk.wants_triangle()) walk.test_triangle(job.tree, index, job.is_solid);
    } while (lanes(!walk.is_done()) >= fewest_busy);
  }
}

}  // namespace twinlight
