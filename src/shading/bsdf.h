// One layer of a material at one point, seen from one direction: GGX over a Lambert base, or a GGX metal. The
// base gets exactly the light that GGX does not reflect, so white neither gains nor loses energy.
#pragma once

#include "shading/microfacet.h"
#include "shading/surface.h"

namespace twinlight {

template <Real F>
class BsdfOf {
 public:
  Vec3Of<F> out;              // towards the viewer
  Vec3Of<F> normal;           // for the diffuse lobe
  Vec3Of<F> specular_normal;  // the same, unless that would mirror the viewer into the surface
  Vec3Of<F> smooth_normal;    // before the map
  F roughness, alpha, cos_out;
  Vec3Of<F> head_on, grazing;  // Fresnel reflectances, raised to make up for bounces between microfacets
  Vec3Of<F> specular_albedo;
  Vec3Of<F> base_albedo;

  BsdfOf() = default;
  TL_INLINE BsdfOf(const SurfaceOf<F>& surface, Vec3Of<F> to_viewer, const AlbedoTable& table)
      : out(to_viewer),
        normal(surface.normal),
        specular_normal(bent_normal(surface, to_viewer)),
        smooth_normal(surface.smooth_normal),
        roughness(surface.roughness),
        alpha(alpha_of(roughness)),
        cos_out(max_of(dot(specular_normal, out), 1e-4f)) {
    const Vec2Of<F> albedo = table.of_reflection(cos_out, roughness);
    // Turquin 2019, "Practical Multiple Scattering Compensation for Microfacet Models", equation 16.
    const F lost = 1 / (albedo.x + albedo.y) - 1;
    const Vec3Of<F> dielectric_gain =
        (1.0f + surface.reflectance * lost) * (surface.specular * (1 - surface.metallic));
    const Vec3Of<F> metal_gain = (1.0f + surface.base_color * lost) * surface.metallic;
    head_on = surface.reflectance * dielectric_gain + surface.base_color * metal_gain;
    grazing = dielectric_gain + metal_gain;
    specular_albedo = head_on * albedo.x + grazing * albedo.y;
    const F dielectric_albedo = largest((surface.reflectance * albedo.x + albedo.y) * dielectric_gain);
    base_albedo = surface.base_color * max_of(1 - surface.metallic - dielectric_albedo, 0.0f);
  }

  /// For a layer that gets only a share of the light.
  TL_INLINE void dim(F share) {
    head_on *= share, grazing *= share, specular_albedo *= share, base_albedo *= share;
  }

  /// The specular lobe times the cosine of `in`, without the density of microfacets.
  TL_INLINE Vec3Of<F> specular_weight(Vec3Of<F> half, F cos_in) const {
    return lerp(head_on, grazing, schlick_weight(dot(half, out))) *
           (ggx_visibility(alpha, cos_out, cos_in) * cos_in);
  }

  // These give a lobe, or both, times the cosine of `in`: a unit vector towards the light.

  /// Under a normal map, the light fades before the true horizon cuts it off. Chiang, Li and Burley 2019,
  /// "Taming the Shadow Terminator".
  TL_INLINE Vec3Of<F> diffuse(Vec3Of<F> in) const {
    const F cosine = saturate(dot(normal, in));
    const F lit = saturate(dot(smooth_normal, in) / (cosine * max_of(dot(smooth_normal, normal), 1e-4f)));
    return base_albedo * (cosine * lit * (1 + lit * (1 - lit)) * (1 / kPi));
  }

  TL_INLINE Vec3Of<F> specular(Vec3Of<F> in, Vec3Of<F> half) const {
    return specular_weight(half, saturate(dot(specular_normal, in))) *
           ggx_density(alpha, specular_normal, half);
  }

  TL_INLINE Vec3Of<F> evaluate(Vec3Of<F> in) const { return diffuse(in) + specular(in, unit(in + out)); }

 private:
  /// Keller et al. 2017, "The Iray Light Transport Simulation and Rendering System", appendix A.3.
  static TL_INLINE Vec3Of<F> bent_normal(const SurfaceOf<F>& surface, Vec3Of<F> out) {
    const Vec3Of<F> reflection = mirrored(out, surface.normal), up = surface.geometric_normal;
    const F lacking = min_of(0.9f * dot(out, up), 0.01f) - dot(reflection, up);
    const MaskOf<F> must_bend = lacking > 0 || dot(out, surface.normal) <= 0;
    if (!any(must_bend)) return surface.normal;
    const Vec3Of<F> bent = unit(out + unit(reflection + up * max_of(lacking, 0.0f)));
    return select(must_bend, select(dot(bent, up) > 1e-3f, bent, up), surface.normal);
  }
};
using Bsdf = BsdfOf<float>;

}  // namespace twinlight
