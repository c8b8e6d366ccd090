// The whole glTF material: a clearcoat over sheen over the core layer, whose base may let light through. Each
// layer gets the light that those above it have not reflected.
#pragma once

#include "shading/bsdf.h"
#include "shading/sheen.h"

namespace twinlight {

/// The share of light that is left after this distance inside a volume: Beer and Lambert's law.
TL_INLINE Vec3 unabsorbed(const Material& material, float distance) {
  const Vec3 depth = material.absorption * distance;
  return {expf(-depth.x), expf(-depth.y), expf(-depth.z)};
}

template <Real F>
struct LayeredBsdfOf {
  BsdfOf<F> core, clearcoat = {};
  SheenOf<F> sheen = {};
  Vec3Of<F> transmitted = Vec3(0);  // the share of the light that enters the glass
  Vec3Of<F> translucent = Vec3(0);  // and that which comes out diffusely on the other side
  bool has_clearcoat, has_sheen, is_translucent;

  TL_INLINE LayeredBsdfOf(const SurfaceOf<F>& surface, Vec3Of<F> to_viewer, const AlbedoTable& table)
      : core(surface, to_viewer, table),
        has_clearcoat(surface.is_layered && any(surface.clearcoat > 0)),
        has_sheen(surface.is_layered && any(largest(surface.sheen_color) > 0)),
        is_translucent(surface.is_layered && any(surface.translucency > 0)) {
    if (!surface.is_layered) return;
    F left = 1;
    if (has_clearcoat) {
      clearcoat = {clearcoat_of(surface), to_viewer, table};
      left -= clearcoat.specular_albedo.x;
    }
    if (has_sheen) {
      sheen = SheenOf<F>::of(surface.sheen_color * left, surface.sheen_roughness, core.cos_out, table);
      left -= largest(sheen.albedo);
    }
    core.dim(saturate(left));
    core.base_albedo -= transmitted = core.base_albedo * surface.transmission;
    if (!is_translucent) return;
    translucent =
        surface.translucency_color * (core.base_share * (1 - surface.transmission) * surface.translucency);
    core.base_albedo *= 1 - surface.translucency;
  }

  /// Becomes the matte surface that translucency shows to the lights behind it.
  TL_INLINE void turn_over(const SurfaceOf<F>& surface) {
    core.dim(0.0f);
    core.base_albedo = after_thickness(translucent, surface);
    core.out = -core.out;
    core.normal = -core.normal;
    core.smooth_normal = -core.smooth_normal;
    core.specular_normal = -core.specular_normal;
    has_clearcoat = has_sheen = is_translucent = false;
  }

  /// What all layers reflect, times the cosine of `in`, a unit vector towards the light.
  TL_INLINE Vec3Of<F> evaluate(Vec3Of<F> in) const {
    const Vec3Of<F> half = unit(in + core.out);
    Vec3Of<F> sum = core.diffuse(in) + core.specular(in, half);
    if (has_clearcoat) sum += clearcoat.specular(in, half);
    if (has_sheen) sum += sheen.evaluate(core.specular_normal, in, half);
    return sum;
  }

  /// The sum of reflect(BsdfOf). Sheen is left out, or counts as diffuse.
  template <class Reflect>
  TL_INLINE Vec3Of<F> sum_over_layers(Reflect reflect, bool with_sheen) const {
    BsdfOf<F> layer = core;
    if (has_sheen && with_sheen) layer.base_albedo += sheen.albedo;
    Vec3Of<F> sum(0.0f);
    TL_NO_UNROLL
    for (bool is_last = !has_clearcoat;; is_last = true, layer = clearcoat) {
      sum += reflect(layer);
      if (is_last) return sum;
    }
  }

  /// What glass lets through, for those who follow no ray inside it. The material's thickness stands in.
  TL_INLINE Vec3Of<F> straight_through(const SurfaceOf<F>& surface) const {
    return after_thickness(transmitted, surface);
  }

 private:
  static TL_INLINE Vec3Of<F> after_thickness(Vec3Of<F> light, const SurfaceOf<F>& surface) {
    if (!surface.is_layered || largest(surface.material->absorption) == 0) return light;
    const auto through = [&](Vec2 inside) { return unabsorbed(*surface.material, inside.x); };
    return light * in_each_lane(largest(light) > 0, through,
                                Vec2Of<F>(select(surface.is_front, surface.thickness, F(0.0f))));
  }

  static TL_INLINE SurfaceOf<F> clearcoat_of(SurfaceOf<F> surface) {
    surface.normal = surface.clearcoat_normal;
    surface.roughness = surface.clearcoat_roughness;
    surface.specular = surface.clearcoat;
    surface.reflectance = Vec3(head_on_reflectance(1.5f));
    surface.base_color = Vec3(0);
    surface.metallic = 0;
    surface.is_anisotropic = surface.is_iridescent = false;
    return surface;
  }
};
using LayeredBsdf = LayeredBsdfOf<float>;

}  // namespace twinlight
