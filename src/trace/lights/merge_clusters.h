// One cluster that stands for several.
#pragma once

#include "trace/lights/light_cluster.h"

namespace twinlight {

/// Spheres and cones grow by this much beyond what rounding could take from them.
inline constexpr float kRadiusMargin = 1.0001f, kConeMargin = 2e-3f;

/// Sets a cluster's cone. From an angle of pi on, light leaves in every direction.
TL_INLINE void set_cone(LightCluster& cluster, Vec3 axis, float angle, float sharpness) {
  const bool is_cone = angle < kPi;
  cluster.axis = is_cone ? axis : Vec3(0);
  cluster.cone_cosine = is_cone ? cosf(angle) : -1;
  cluster.sharpness = is_cone ? sharpness : 1;
}

/// Power over intensity, as a share of the whole sphere. A third of the fade counts as dark, which is exact
/// for a flat light.
TL_INLINE float lit_share(const LightCluster& cluster) {
  if (cluster.cone_cosine == -1) return 1;
  const float angle = acosf(cluster.cone_cosine), fade = min_of(asinf(1 / cluster.sharpness), angle);
  return square(sinf(0.5f * (angle - fade / 3)));
}

TL_INLINE LightCluster merge_clusters(const LightCluster* parts, u32 count) {
  LightCluster all = {.center = parts[0].center, .inverse_range_squared = kInfinity};
  Vec3 axis(0);
  float power = 0, sharpness = 1;
  // Running means stay finite whatever the powers. Welford's update gives the variance.
  for (u32 i = 0; i < count; ++i) {
    const LightCluster& part = parts[i];
    const float own = max_of(part.intensity * lit_share(part), 1e-37f), weight = own / (power += own);
    all.variance = lerp(all.variance, part.variance, weight) +
                   weight * (1 - weight) * length_squared(part.center - all.center);
    all.center = lerp(all.center, part.center, weight);
    all.inverse_range_squared = min_of(all.inverse_range_squared, part.inverse_range_squared);
    axis += part.axis;
    sharpness = max_of(sharpness, part.sharpness);
  }

  float angle = length_squared(axis) > 1e-6f ? 0 : kPi;
  axis = unit(axis);
  for (u32 i = 0; i < count; ++i) {
    const LightCluster& part = parts[i];
    all.radius = max_of(all.radius, (length(part.center - all.center) + part.radius) * kRadiusMargin);
    const float turn = atan2f(length(cross(axis, part.axis)), dot(axis, part.axis));
    angle = max_of(angle, turn + acosf(part.cone_cosine) + kConeMargin);
  }
  set_cone(all, axis, angle, sharpness);
  all.intensity = min_of(power / lit_share(all), 1e37f);
  return all;
}

}  // namespace twinlight
