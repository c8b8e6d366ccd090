// The light that passes through a surface: KHR_materials_transmission for a thin wall, and with
// KHR_materials_volume for a solid. Paths only sample it, and no light is lost, however rough it is.
#pragma once

#include "shading/bsdf.h"

namespace twinlight {

class Glass {
 public:
  Vec3 tint = {0, 0, 0};  // the share of the light that goes this way
  float chance = 0;       // that a path should

  /// Takes its share from the base of `bsdf`. Inside a solid it does the reflecting too, and leaves nothing.
  TL_INLINE Glass(const Surface& surface, Bsdf& bsdf) {
    if (surface.transmission == 0) return;
    const Material& material = *surface.material;
    is_inside_ = material.has_volume() && !surface.is_front;
    if (material.has_volume()) ratio_ = is_inside_ ? material.ior : 1 / material.ior;
    if (is_inside_) {
      tint = Vec3(1), chance = 1;
      return;
    }
    bsdf.base_albedo -= tint = bsdf.base_albedo * surface.transmission;
    chance = largest(tint) /
             max_of(largest(tint) + largest(bsdf.base_albedo) + largest(bsdf.specular_albedo), 1e-20f);
  }

  /// A direction of unit length. `up` is the geometric normal on the viewer's side.
  TL_INLINE Vec3 sample(const Bsdf& bsdf, Vec3 up, float choice, Vec2 random) const {
    const Vec3 facet = bsdf.sample_facet(random);
    // What would leave on the wrong side is folded back, in place of further bounces between facets.
    const auto towards = [&](float side, Vec3 v) {
      return unit(dot(v, up) * side > 0 ? v : v - up * (2 * dot(v, up)));
    };
    const Vec3 reflected = mirrored(bsdf.out, facet);
    if (ratio_ == 0)
      return towards(-1, reflected - bsdf.specular_normal * (2 * dot(reflected, bsdf.specular_normal)));

    // Snell's law, and Fresnel's equations for unpolarized light.
    const float cos_out = dot(bsdf.out, facet),
                cos_in = sqrtf(max_of(1 - square(ratio_) * (1 - square(cos_out)), 0.0f));
    const float across = (ratio_ * cos_out - cos_in) / (ratio_ * cos_out + cos_in);
    const float along = (cos_out - ratio_ * cos_in) / (cos_out + ratio_ * cos_in);
    if (is_inside_ && !(choice >= (square(across) + square(along)) / 2)) return towards(1, reflected);
    return towards(-1, facet * (ratio_ * cos_out - cos_in) - bsdf.out * ratio_);
  }

 private:
  float ratio_ = 0;  // of the index on the viewer's side to that on the other; 0 for a thin wall
  bool is_inside_ = false;
};

}  // namespace twinlight
