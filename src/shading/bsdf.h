// One layer of a material at one point, seen from one direction: GGX over a Lambert base, or a GGX metal. The
// base gets exactly the light that GGX does not reflect, so white neither gains nor loses energy.
#pragma once

#include "shading/anisotropy.h"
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
  F base_share;      // of the light, before the base's colour
  GrainOf<F> grain;  // if it exists, `alpha` only stands in for it

  BsdfOf() = default;
  TL_INLINE BsdfOf(const SurfaceOf<F>& surface, Vec3Of<F> to_viewer, const AlbedoTable& table)
      : out(to_viewer),
        normal(surface.normal),
        specular_normal(bent_normal(surface, to_viewer)),
        smooth_normal(surface.smooth_normal),
        roughness(surface.roughness),
        alpha(alpha_of(roughness)),
        cos_out(max_of(dot(specular_normal, out), 1e-4f)),
        grain{Vec3(0), Vec2(0)} {
    if (surface.is_anisotropic) {
      grain = GrainOf<F>::of(specular_normal, surface.rough_direction, alpha, surface.anisotropy);
      alpha = grain.even_alpha();
    }
    const Vec2Of<F> albedo = surface.is_anisotropic ? grain.albedo(specular_normal, out, cos_out, table)
                                                    : table.of_reflection(cos_out, roughness);
    const Vec3Of<F> metal = surface.is_iridescent ? surface.metal_reflectance : surface.base_color;
    // Turquin 2019, "Practical Multiple Scattering Compensation for Microfacet Models", equation 16.
    const F lost = 1 / (albedo.x + albedo.y) - 1;
    const Vec3Of<F> dielectric_gain =
        (1.0f + surface.reflectance * lost) * (surface.specular * (1 - surface.metallic));
    const Vec3Of<F> metal_gain = (1.0f + metal * lost) * surface.metallic;
    head_on = surface.reflectance * dielectric_gain + metal * metal_gain;
    grazing = dielectric_gain + metal_gain;
    specular_albedo = head_on * albedo.x + grazing * albedo.y;
    const F dielectric_albedo = largest((surface.reflectance * albedo.x + albedo.y) * dielectric_gain);
    base_share = max_of(1 - surface.metallic - dielectric_albedo, 0.0f);
    base_albedo = surface.base_color * base_share;
  }

  /// For a layer that gets only a share of the light.
  TL_INLINE void dim(F share) {
    head_on *= share;
    grazing *= share;
    specular_albedo *= share;
    base_albedo *= share;
    base_share *= share;
  }

  /// The specular lobe times the cosine of `in`, without the density of microfacets.
  TL_INLINE Vec3Of<F> specular_weight(Vec3Of<F> half, F cos_in) const {
    return fresnel(half) * (ggx_visibility(alpha, cos_out, cos_in) * cos_in);
  }

  /// Of the directions that the viewer's facets reflect.
  TL_INLINE F specular_density(Vec3Of<F> half) const {
    if (!grain.exists()) return reflection_density(alpha, specular_normal, cos_out, half);
    const F factor = 0.5f / (cos_out + grain.masking(specular_normal, out, cos_out));
    return select(dot(half, specular_normal) > 0, grain.density(specular_normal, half) * factor, 0.0f);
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
    const F cos_in = saturate(dot(specular_normal, in));
    if (!grain.exists()) return specular_weight(half, cos_in) * ggx_density(alpha, specular_normal, half);
    const F hidden = cos_in * grain.masking(specular_normal, out, cos_out) +
                     cos_out * grain.masking(specular_normal, in, cos_in);
    return fresnel(half) * (grain.density(specular_normal, half) * 0.5f * cos_in / max_of(hidden, 1e-12f));
  }

  TL_INLINE Vec3Of<F> evaluate(Vec3Of<F> in) const { return diffuse(in) + specular(in, unit(in + out)); }

 private:
  TL_INLINE Vec3Of<F> fresnel(Vec3Of<F> half) const {
    return lerp(head_on, grazing, schlick_weight(dot(half, out)));
  }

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

}  // namespace twinlight
