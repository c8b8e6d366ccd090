// Where rays leave a surface. No distance here is a constant: each follows the rounding error, so that scenes
// of any size are free of both acne and leaks.
#pragma once

#include "shading/element.h"

namespace twinlight {

/// The point of a triangle at these weights, lifted along the unit `normal` until no ray that leaves on that
/// side can meet the triangle. It comes from the corners, so its error does not grow with the ray that found
/// it. `reach` is the length of a ray that is to end there.
template <Real F>
TL_INLINE Vec3Of<F> lifted_point(const TriangleOf<F>& triangle, Vec2Of<F> weights, Vec3Of<F> normal,
                                 F reach = 0) {
  const Vec3Of<F> point = interpolate(triangle.v[0], triangle.v[1], triangle.v[2], weights);
  // Storing the point rounds each coordinate by its own size. The triangle test works relative to the ray's
  // origin and mixes the axes, so its error goes with the triangle's longest side.
  const F of_point = dot(abs_of(normal), abs_of(point)) * 0x1p-22f;
  const F of_test = (largest(triangle.size()) + reach) * 0x1p-21f;
  return point + normal * (of_point + of_test);
}

/// The rays that leave one point of a triangle.
template <Real F>
class Departure {
 public:
  using Vector = Vec3Of<F>;

  /// `up` is the triangle's normal on the viewer's side, and `bulge` is SurfacePoint's.
  TL_INLINE Departure(const TriangleOf<F>& triangle, Vec2Of<F> weights, Vector up, F bulge)
      : above_(lifted_point(triangle, weights, up)),
        below_(lifted_point(triangle, weights, -up)),
        up_(up),
        bulge_(bulge) {}

  TL_INLINE Vector above() const { return above_; }

  /// Only a ray that grazes the triangle can be stopped by the facets of its own smooth surface, so only that
  /// one starts from the bulge.
  TL_INLINE RayOf<F> ray(Vector direction, bool is_transmitted, IndexOf<F> tag) const {
    constexpr float kGrazingCosine = 0.1f;
    const F lift = bulge_ * saturate(1 - dot(direction, up_) * (1 / kGrazingCosine));
    return {is_transmitted ? below_ : above_ + up_ * lift, kInfinity, direction, tag};
  }

  /// To the point at this direction and distance from above(). It stops a little short, since a point light
  /// may lie right on a surface.
  TL_INLINE RayOf<F> ray_to(Vector direction, F distance, bool is_transmitted, IndexOf<F> tag) const {
    RayOf<F> to = ray(direction, is_transmitted, tag);
    const Vector shift = above_ - to.origin;
    if (const MaskOf<F> must_aim = distance < kInfinity && largest(abs_of(shift)) > 0; any(must_aim)) {
      const Vector offset = direction * distance + shift;
      to.direction = select(must_aim, unit(offset), direction);
      distance = select(must_aim, dot(offset, to.direction), distance);
    }
    to.t_max = distance * (1 - 0x1p-16f);
    return to;
  }

 private:
  Vector above_, below_, up_;
  F bulge_;
};

}  // namespace twinlight
