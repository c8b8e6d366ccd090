// Rays that the caller brings, and where their answers go.
#pragma once

#include "core/math.h"

namespace twinlight {

struct RayRequest {
  /// In the memory of the host or of the device. Directions need not be of unit length.
  const Vec3 *origins, *directions;
  u32 count;
  float max_distance = kInfinity;

  /// In the memory of the device. They mean what the passes of these names do, and are 0 for a miss.
  float* distance;
  Vec3 *position, *normal;
  u32 *id, *material, *triangle;
  Vec2* barycentric;  // the weights of the second and third corners
};

}  // namespace twinlight
