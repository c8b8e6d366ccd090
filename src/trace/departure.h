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

/// The rays that leave one point of a triangle.
class Departure {
 public:
  /// `up` is the triangle's normal on the viewer's side, and `bulge` is SurfacePoint's.
  TL_INLINE Departure(const Triangle& triangle, Vec2 weights, Vec3 up, float bulge)
      : above_(lifted_point(triangle, weights, up)),
        below_(lifted_point(triangle, weights, -up)),
        up_(up),
        bulge_(bulge) {}

  TL_INLINE Vec3 above() const { return above_; }

  /// Only a ray that grazes the triangle can be stopped by the facets of its own smooth surface, so only that
  /// one starts from the bulge.
  TL_INLINE Ray ray(Vec3 direction, bool is_transmitted, u32 tag) const {
    constexpr float kGrazingCosine = 0.1f;
    const float lift = bulge_ * saturate(1 - dot(direction, up_) * (1 / kGrazingCosine));
    return {is_transmitted ? below_ : above_ + up_ * lift, kInfinity, direction, tag};
  }

  /// To the point at this direction and distance from above(). It stops a little short, since a point light
  /// may lie right on a surface.
  TL_INLINE Ray ray_to(Vec3 direction, float distance, bool is_transmitted, u32 tag) const {
    Ray to = ray(direction, is_transmitted, tag);
    if (distance < kInfinity && to.origin != above_) {
      const Vec3 offset = direction * distance + (above_ - to.origin);
      to.direction = unit(offset), distance = dot(offset, to.direction);
    }
    to.t_max = distance * (1 - 0x1p-16f);
    return to;
  }

 private:
  Vec3 above_, below_, up_;
  float bulge_;
};

}  // namespace twinlight
