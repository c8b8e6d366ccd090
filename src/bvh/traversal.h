// One ray through the device's own tree. Many rays are faster as a RayJob, above all on a CPU.
// Include it only from sources that are compiled as EXACT.
#pragma once

#ifdef __CUDACC__
#include "bvh/compressed/traversal.h"
#else
#include "bvh/cpu/walk.h"
#endif

namespace twinlight {

/// The direction's length should be within a few powers of ten of 1.
template <Query kQuery, class AlphaTest = AllSolid>
TL_INLINE Hit trace_ray(TreeView tree, const Ray& ray, u32 ray_index = 0, const AlphaTest& is_solid = {}) {
#ifdef __CUDACC__
  return walk_compressed<kQuery>(tree, ray, ray_index, is_solid);
#else
  return walk_alone(tree, kQuery, ray, AlphaCall::to(is_solid, ray_index));
#endif
}

}  // namespace twinlight
