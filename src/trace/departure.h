// Where rays leave a surface. No distance here is a constant: each follows the rounding error, so that scenes
// of any size are free of both acne and leaks.
#pragma once

#include "shading/element.h"

namespace twinlight {

/// The point of a triangle at these weights, lifted along the unit `normal` until no ray that leaves on that
/// side can meet the triangle. It comes from the corners, so its error does not grow with the ray that found
/// it. `reach` is the length of a ray that is to end there.
TL_INLINE Vec3 lifted_point(const Triangle& triangle, Vec2 weights, Vec3 normal, float reach = 0) {
  const Vec3 point = interpolate(triangle.v[0], triangle.v[1], triangle.v[2], weights);
  // Storing the point rounds each coordinate by its own size. The triangle test works relative to the ray's
  // origin and mixes the axes, so its error goes with the triangle's longest side.
  const float of_point = dot(abs_of(normal), abs_of(point)) * 0x1p-22f;
  const float of_test = (largest(triangle.box().size()) + reach) * 0x1p-21f;
  return point + normal * (of_point + of_test);
}

}  // namespace twinlight
