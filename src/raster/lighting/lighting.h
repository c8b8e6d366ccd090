// All the light that a surface reflects when no ray is traced.
#pragma once

#include "raster/lighting/area_light.h"
#include "raster/lighting/image_light.h"
#include "raster/lighting/light_grid.h"
#include "raster/lighting/shadow_map.h"

namespace twinlight {

/// Where a surface is, for the lights.
struct LitPoint {
  Vec3 position;
  Receiver receiver;
  int view;     // within the batch
  float depth;  // in that view
};

struct Lighting {
  ImageLight image;
  const PunctualLight* punctual;
  LightGrid grid;
  const AreaLight* area_lights;
  u32 area_light_count;
  Shadows shadows;

  bool has_lights() const { return grid.words > 0 || area_light_count > 0; }

  /// From punctual and area lights.
  TL_INLINE Vec3 direct(const Bsdf& bsdf, Vec3 smooth_normal, const LitPoint& point) const {
    Vec3 sum(0);
    grid.for_each_light(point.position, [&](u32 index) {
      const PunctualLight& light = load_constant(punctual + index);
      const Arrival arrival = light.arrival_at(point.position);
      // A normal map must not catch light from behind.
      if (dot(arrival.direction, smooth_normal) <= 0 || largest(arrival.irradiance) == 0) return;
      float lit = 1;
      if (shadows.are_on())
        lit =
            shadows.map_of_light(index, light.kind == LightKind::sun, point.view, point.depth, point.position)
                .visibility(point.receiver);
      if (lit > 0) sum += bsdf.evaluate(arrival.direction) * arrival.irradiance * lit;
    });
    TL_NO_UNROLL
    for (u32 index = 0; index < area_light_count; ++index) {
      const AreaLight& light = area_lights[index];
      const Vec3 offset = point.position - light.corners[0];
      if (dot(offset, light.normal) <= 1e-5f * largest(abs_of(offset))) continue;
      const Vec3 unshadowed = reflected_from(light, point.position, bsdf);
      if (!(largest(unshadowed) > 0)) continue;
      Bsdf wide = bsdf;  // a sharp lobe would pick out single points of the light
      wide.alpha = max_of(bsdf.alpha, 0.15f);
      const auto response = [&](Vec3 direction) { return largest(wide.evaluate(direction)); };
      sum += unshadowed *
             (shadows.are_on() ? shadows.of_area_light(index, light.normal, point.receiver, response) : 1);
    }
    return sum;
  }
};

}  // namespace twinlight
