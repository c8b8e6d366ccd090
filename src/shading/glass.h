// The light that passes through a surface: KHR_materials_transmission for a thin wall, and with
// KHR_materials_volume for a solid. Walter et al. 2007, "Microfacet Models for Refraction through Rough
// Surfaces". Each lobe is divided by its own albedo, so that rough glass loses no light.
#pragma once

#include "shading/layered_bsdf.h"

namespace twinlight {

/// A lobe, or several, for one direction.
template <Real F>
struct ResponseOf {
  Vec3Of<F> value = Vec3(0);  // the BSDF times the cosine
  F density = 0;              // of sampling it, per solid angle
};
using Response = ResponseOf<float>;

class Glass {
 public:
  Vec3 tint = {0, 0, 0};  // the share of the light that it deals with
  bool is_smooth = true;  // it then has one direction for each side, and no density
  bool is_solid = false;
  bool is_inside = false;  // of a solid, where it does the reflecting too

  Glass() = default;
  TL_INLINE Glass(const Surface& surface, const LayeredBsdf& bsdf, const AlbedoTable& table)
      : is_solid(surface.material->has_volume()),
        is_inside(is_solid && !surface.is_front),
        out_(bsdf.core.out),
        normal_(bsdf.core.specular_normal),
        cos_out_(bsdf.core.cos_out) {
    const Material& material = *surface.material;
    const float roughness = is_solid ? surface.roughness : thin_roughness(surface.roughness, material.ior);
    tint = is_inside ? Vec3(1) : bsdf.transmitted;
    const float ior = material.ior + surface.ior_shift;
    ratio_ = is_inside ? ior : 1 / ior;
    alpha_ = alpha_of(roughness);
    is_smooth = alpha_ <= kLeastAlpha || (is_solid && ior < kLeastBendingIor);
    if (is_smooth) return;
    const Vec2 of_thin = table.of_reflection(cos_out_, roughness);
    gain_ = 1 / (is_solid ? table.of_solid(material, is_inside, cos_out_, roughness) : of_thin.x + of_thin.y);
  }

  /// Whether light passes straight through, as through a window.
  TL_INLINE bool is_pane() const { return is_smooth && !is_solid && largest(tint) > 0; }

  struct Sample {
    Vec3 direction;
    bool is_transmitted;
  };

  /// The direction may lie on the wrong side of the surface.
  TL_INLINE Sample sample(float choice, Vec2 random) const {
    if (is_pane()) return {-out_, true};
    const Vec3 facet = is_smooth ? normal_ : sample_facet(alpha_, normal_, out_, random);
    if (!is_solid) return {flipped(mirrored(out_, facet)), true};
    if (choice < reflectance(facet)) return {mirrored(out_, facet), false};
    return {refracted(out_, facet, ratio_), true};
  }

  /// Of rough glass.
  TL_INLINE Response respond(Vec3 in, bool is_transmitted) const {
    if (!is_transmitted && !is_inside) return {};
    const bool is_refracted = is_transmitted && is_solid;
    // The facet that turns `out` into `in`.
    Vec3 facet = unit(is_refracted ? in + out_ * ratio_ : (is_transmitted ? flipped(in) : in) + out_);
    if (is_refracted && ratio_ < 1) facet = -facet;
    const float towards_out = dot(facet, out_), towards_in = dot(facet, in);
    if (!(towards_out > 0) || (is_refracted && towards_in >= 0)) return {};

    float density = reflection_density(alpha_, normal_, cos_out_, facet);
    if (is_refracted)  // the paper's equation 17, in place of its 14
      density *= (1 - reflectance(facet)) * -4 * towards_out * towards_in /
                 square(ratio_ * towards_out + towards_in);
    else if (is_solid)
      density *= reflectance(facet);
    const float cos_in = is_transmitted ? -dot(in, normal_) : dot(in, normal_);
    return {tint * (gain_ * density * unshadowed_share(alpha_, cos_out_, cos_in)), density};
  }

 private:
  // Below this, rounding would decide which facet refracts a ray.
  static constexpr float kLeastBendingIor = 1.005f;

  // A thin wall sends the reflected lobe on to its other side.
  TL_INLINE Vec3 flipped(Vec3 v) const { return -mirrored(v, normal_); }
  // From outside, the core layer has taken its share already.
  TL_INLINE float reflectance(Vec3 facet) const {
    return is_inside ? fresnel_reflectance(dot(facet, out_), ratio_) : 0;
  }

  Vec3 out_ = {0, 0, 1}, normal_ = {0, 0, 1};
  float cos_out_ = 1, alpha_ = 1;
  float ratio_ = 1;  // of the index on the viewer's side to that on the other
  float gain_ = 1;
};

}  // namespace twinlight
