// Suns, point lights and spots with a size. Each is a sphere of even radiance, which gives a surface that
// faces it the irradiance that a point would. It casts no shadow. A sun is a sphere at distance 1 from every
// point. A spot's cone and the range fade the whole sphere, by the direction and distance of its centre.
#pragma once

#include "shading/angles.h"
#include "shading/punctual_light.h"
#include "trace/light_sample.h"

namespace twinlight {

/// As one point sees it.
template <Real F>
class SphereLightOf {
 public:
  using Vector = Vec3Of<F>;

  TL_INLINE SphereLightOf(const PunctualLight& light, Vector from)
      : center_(light.arrival_at(from)),
        sine_squared_(
            square(light.kind == LightKind::sun ? F(light.radius) : light.radius / center_.distance)) {}

  /// Too small for a float to aim at.
  TL_INLINE MaskOf<F> is_point() const { return sine_squared_ < 1e-10f; }
  TL_INLINE Vector radiance() const { return center_.irradiance * (1 / (kPi * sine_squared_)); }
  /// Of sample(), per solid angle.
  TL_INLINE F density() const { return 1 / (2 * kPi * cap_height()); }

  /// Evenly among the directions that meet it.
  TL_INLINE LightSampleOf<F> sample(Vec2Of<F> random) const {
    LightSampleOf<F> sample = {center_.direction, center_.distance, center_.irradiance};
    if (!any(!is_point())) return sample;
    const F drop = random.x * cap_height();
    const Vector direction =
        BasisOf<F>::around(select(is_around(), Vector(Vec3(0, 0, 1)), center_.direction))
            .to_world(Vector(on_circle(random.y) * sqrt_of(drop * (2 - drop)), 1 - drop));
    sample.take(!is_point(), {direction, distance_along(direction), radiance() / density(), density()}, 1.0f);
    return sample;
  }

  TL_INLINE MaskOf<F> lies_along(Vector direction) const {
    return is_around() || (!is_point() && dot(direction, center_.direction) > 0 && clearance(direction) > 0);
  }

  /// To its surface, in a direction that meets it.
  TL_INLINE F distance_along(Vector direction) const {
    const F half_chord = sqrt_of(max_of(clearance(direction), 0.0f));
    const F share = dot(direction, center_.direction) + select(is_around(), half_chord, -half_chord);
    return select(center_.distance == kInfinity, kInfinity, center_.distance * share);
  }

 private:
  TL_INLINE MaskOf<F> is_around() const { return sine_squared_ > 1; }

  // 1 - cosine, without the cancellation.
  TL_INLINE F cap_height() const {
    return select(is_around(), 2.0f, sine_squared_ / (1 + sqrt_of(1 - sine_squared_)));
  }

  TL_INLINE F clearance(Vector direction) const {
    return sine_squared_ - length_squared(cross(direction, center_.direction));
  }

  ArrivalOf<F> center_;
  F sine_squared_;  // of the angle from its centre to its rim; above 1 inside
};
using SphereLight = SphereLightOf<float>;

}  // namespace twinlight
