// What a ray asks of the tree.
#pragma once

#include "bvh/wide_tree.h"

namespace twinlight {

enum class Query : u8 {
  visible,  // the closest hit, leaving out the sides that TriangleLabel hides from the camera
  closest,
  any,
};

/// The alpha test of a scene that has none. An alpha test is asked only about triangles whose label says so.
/// It may be asked twice about one that was split, and must then answer the same.
struct AllSolid {
  TL_INLINE bool operator()(u32 /*ray_index*/, Hit /*hit*/) const { return true; }
};

/// Whether a triangle with these flags stops the ray.
template <class AlphaTest>
TL_INLINE bool stops_ray(Query query, u32 flags, bool is_from_back, const AlphaTest& is_solid, u32 ray_index,
                         Hit hit) {
  const u32 hidden = is_from_back ? TriangleLabel::kHiddenFromBack : TriangleLabel::kHiddenFromFront;
  if (query == Query::visible && flags & hidden) return false;
  const u32 asks = TriangleLabel::kHasAlphaTest | (query == Query::any ? TriangleLabel::kIsGlass : 0);
  return !(flags & asks) || is_solid(ray_index, hit);
}

}  // namespace twinlight
