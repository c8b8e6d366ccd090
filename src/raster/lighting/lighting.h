// All the light that a surface reflects when no ray is traced.
#pragma once

#include "raster/lighting/area_light.h"
#include "raster/lighting/image_light.h"
#include "raster/lighting/light_grid.h"
#include "raster/lighting/shadow_map.h"
#include "shading/layered_bsdf.h"

namespace twinlight {

/// Where a surface is, for the lights.
template <Real F>
struct LitPoint {
  Receiver<F> receiver;
  int view;  // within the batch
  bool has_shadows;
};

struct Lighting {
  ImageLight image;
  const PunctualLight* punctual;
  LightGrid grid;
  const AreaLight* area_lights;
  u32 area_light_count;
  Shadows shadows;

  TL_INLINE bool has_lights() const { return grid.words > 0 || area_light_count > 0; }

  template <Real F>
  TL_INLINE Vec3Of<F> from_environment(const LayeredBsdfOf<F>& bsdf) const {
    const Vec3Of<F> sum =
        bsdf.sum_over_layers([&](const BsdfOf<F>& layer) { return image.reflected(layer); }, false);
    if (!bsdf.has_sheen) return sum;
    return sum +
           bsdf.sheen.albedo * image.around(bsdf.sheen.lobe_axis(bsdf.core.specular_normal, bsdf.core.out));
  }

  template <Real F>
  TL_INLINE Vec3Of<F> from_punctual_lights(const LayeredBsdfOf<F>& bsdf, const LitPoint<F>& point) const {
    Vec3Of<F> sum(0.0f);
    grid.for_each_light(point.receiver.position, [&](u32 index) {
      const PunctualLight& light = load_constant(punctual + index);
      const ArrivalOf<F> arrival = light.arrival_at(point.receiver.position);
      // A normal map must not catch light from behind.
      const MaskOf<F> arrives =
          dot(arrival.direction, bsdf.core.smooth_normal) > 0 && largest(arrival.irradiance) > 0;
      if (!any(arrives)) return;
      const F lit = point.has_shadows ? shadows.of_light(index, light.kind == LightKind::sun, point.view,
                                                         point.receiver, arrives)
                                      : select(arrives, 1.0f, 0.0f);
      if (any(lit > 0)) sum += bsdf.evaluate(arrival.direction) * arrival.irradiance * lit;
    });
    return sum;
  }

  template <Real F>
  TL_INLINE Vec3Of<F> from_area_lights(const BsdfOf<F>& bsdf, const LitPoint<F>& point) const {
    Vec3Of<F> sum(0.0f);
    TL_NO_UNROLL
    for (u32 index = 0; index < area_light_count; ++index) {
      const AreaLight& light = area_lights[index];
      const Vec3Of<F> offset = point.receiver.position - light.center;
      const MaskOf<F> is_in_front = light.is_ball() ? length_squared(offset) > light.area * (1.02f / kPi)
                                                    : dot(offset, Vec3Of<F>(light.normal)) >
                                                          1e-5f * (largest(abs_of(offset)) + light.radius);
      // The margin is for the hexagon that stands for a ball.
      const MaskOf<F> shines = is_in_front && min_of(dot(offset, bsdf.normal),
                                                     dot(offset, bsdf.specular_normal)) < 1.1f * light.radius;
      if (!any(shines)) continue;
      BsdfOf<F> wide = bsdf;  // a sharp lobe would pick out single points of the light
      wide.alpha = max_of(bsdf.alpha, 0.15f);
      wide.grain.alphas = Vec2(0);
      const auto response = [&](Vec3Of<F> direction) { return largest(wide.evaluate(direction)); };
      const F lit = point.has_shadows ? shadows.of_area_light(index, point.receiver, shines, response)
                                      : select(shines, 1.0f, 0.0f);
      if (any(lit > 0)) sum += quickly_reflected_from(light, point.receiver.position, bsdf, lit > 0) * lit;
    }
    return sum;
  }
};

}  // namespace twinlight
