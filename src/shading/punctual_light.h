// Suns, point lights and spots, as KHR_lights_punctual defines them.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// What a light sends to a point.
template <Real F>
struct ArrivalOf {
  Vec3Of<F> direction;   // towards the light, of unit length
  F distance;            // infinite for a sun
  Vec3Of<F> irradiance;  // on a surface that faces the light
};
using Arrival = ArrivalOf<float>;

struct alignas(16) PunctualLight {
  Vec3 position;
  float inverse_range_squared;
  Vec3 direction;
  float cone_scale;  // the cone's fade is the square of cosine * scale + offset, held within 0 to 1
  Vec3 intensity;
  float cone_offset;
  LightKind kind;
  float radius;  // of a sun, as if it were at distance 1

  static PunctualLight of(const Light& light, DVec3 origin) {
    const bool is_spot = light.kind == LightKind::spot;
    const float outer = std::cos(light.outer_angle);
    const float scale = is_spot ? 1 / max_of(std::cos(light.inner_angle) - outer, 1e-3f) : 0;
    return {Vec3(light.position - origin),
            1 / square(light.range),
            light.direction,
            scale,
            light.intensity,
            is_spot ? -outer * scale : 1,
            light.kind,
            light.kind == LightKind::sun ? std::sin(light.angular_diameter / 2) : light.radius};
  }

  template <Real F = float>
  TL_INLINE ArrivalOf<F> arrival_at(Vec3Of<F> point) const {
    if (kind == LightKind::sun) return {-direction, kInfinity, intensity};
    // A surface may touch the light. The floor keeps the result finite.
    const F distance_squared = max_of(length_squared(position - point), 1e-20f);
    const F inverse_distance = inverse_sqrt(distance_squared);
    const Vec3Of<F> towards = (position - point) * inverse_distance;
    const F range_fade = saturate(1 - square(distance_squared * inverse_range_squared));
    const F cone_fade = saturate(cone_offset - dot(Vec3Of<F>(direction), towards) * cone_scale);
    return {towards, distance_squared * inverse_distance,
            intensity * (range_fade * square(cone_fade * inverse_distance))};
  }
};

}  // namespace twinlight
