// Suns, point lights and spots with a size. Each is a sphere of even radiance, which gives a surface that
// faces it the irradiance that a point would. It casts no shadow. A sun is a sphere at distance 1 from every
// point. A spot's cone and the range fade the whole sphere, by the direction and distance of its centre.
#pragma once

#include "shading/angles.h"
#include "shading/punctual_light.h"
#include "trace/light_sample.h"

namespace twinlight {

/// As one point sees it.
class SphereLight {
 public:
  TL_INLINE SphereLight(const PunctualLight& light, Vec3 from)
      : center_(light.arrival_at(from)),
        sine_squared_(square(light.kind == LightKind::sun ? light.radius : light.radius / center_.distance)) {}

  /// Too small for a float to aim at.
  TL_INLINE bool is_point() const { return sine_squared_ < 1e-10f; }
  TL_INLINE Vec3 radiance() const { return center_.irradiance * (1 / (kPi * sine_squared_)); }
  /// Of sample(), per solid angle.
  TL_INLINE float density() const { return 1 / (2 * kPi * cap_height()); }

  /// Evenly among the directions that meet it.
  TL_INLINE LightSample sample(Vec2 random) const {
    if (is_point()) return {center_.direction, center_.distance, center_.irradiance};
    const float drop = random.x * cap_height();
    const Vec3 direction = Basis::around(is_around() ? Vec3(0, 0, 1) : center_.direction)
                               .to_world(Vec3(on_circle(random.y) * sqrtf(drop * (2 - drop)), 1 - drop));
    return {direction, distance_along(direction), radiance() / density(), density()};
  }

  TL_INLINE bool lies_along(Vec3 direction) const {
    return is_around() || (!is_point() && dot(direction, center_.direction) > 0 && clearance(direction) > 0);
  }

  /// To its surface, in a direction that meets it.
  TL_INLINE float distance_along(Vec3 direction) const {
    if (center_.distance == kInfinity) return kInfinity;
    const float half_chord = sqrtf(max_of(clearance(direction), 0.0f));
    return center_.distance * (dot(direction, center_.direction) + (is_around() ? half_chord : -half_chord));
  }

 private:
  TL_INLINE bool is_around() const { return sine_squared_ > 1; }

  // 1 - cosine, without the cancellation.
  TL_INLINE float cap_height() const {
    return is_around() ? 2 : sine_squared_ / (1 + sqrtf(1 - sine_squared_));
  }

  TL_INLINE float clearance(Vec3 direction) const {
    return sine_squared_ - length_squared(cross(direction, center_.direction));
  }

  Arrival center_;
  float sine_squared_;  // of the angle from its centre to its rim; above 1 inside
};

}  // namespace twinlight
