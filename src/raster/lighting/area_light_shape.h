// What stands for some glowing triangles when no ray is traced.
#pragma once

#include "core/math.h"

namespace twinlight {

/// A convex polygon, or a ball if it has no corners.
struct alignas(16) AreaLight {
  static constexpr int kMostCorners = 12;

  Vec3 center;
  float radius;  // of a sphere around all that it stands for
  Vec3 normal;   // a polygon shines to this side, from which its corners run anticlockwise
  float area;    // seen head-on
  Vec3 radiance;
  int corner_count;
  float thickness;  // how far the triangles rise above a polygon
  Vec3 corners[kMostCorners];

  TL_INLINE bool is_ball() const { return corner_count == 0; }
};

}  // namespace twinlight
