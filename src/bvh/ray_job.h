// An array of rays to trace, and what to do with each result.
#pragma once

#include "bvh/traversal.h"

namespace twinlight {

/// Leaves 64 registers to a GPU's thread. With fewer, the walk spills.
inline constexpr int kTraceBlocksPerSm = 8;

struct StoreHit {
  Hit* hits;

  TL_INLINE void operator()(u32 ray_index, Hit hit) const { hits[ray_index] = hit; }
};

/// finish(ray_index, hit) is called once for each ray. As a kernel, it gives each ray a thread: right for a
/// CPU, and for camera rays on a GPU, where neighbours take the same steps.
template <Query kQuery, class Finish = StoreHit, class AlphaTest = AllSolid>
struct RayJob {
  using Walk = Traversal<kQuery>;

  TreeView tree;
  const Ray* rays;
  Finish finish;
  AlphaTest is_solid;

  TL_INLINE void operator()(u32 index) const {
    finish(index, trace_ray<kQuery>(tree, load_constant(rays + index), index, is_solid));
  }
};

}  // namespace twinlight
