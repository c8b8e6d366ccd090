// An array of rays to trace, and what to do with each result.
#pragma once

#include "bvh/traversal.h"

namespace twinlight {

struct StoreHit {
  Hit* hits;

  TL_INLINE void operator()(u32 ray_index, Hit hit) const { hits[ray_index] = hit; }
};

/// finish(ray_index, hit) is called once for each ray.
template <Query kQuery, class Finish = StoreHit, class AlphaTest = AllSolid>
struct RayJob {
  static constexpr Query kAsks = kQuery;

  TreeView tree;
  const Ray* rays;
  Finish finish;
  AlphaTest is_solid;
};

}  // namespace twinlight
