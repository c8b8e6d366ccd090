// The glTF material at one point, seen from one direction: a GGX coat over a Lambert base, or a GGX metal.
// The base gets exactly the light that the coat does not reflect, so white neither gains nor loses energy.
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
  F alpha, cos_out;
  Vec3Of<F> head_on, grazing;  // Fresnel reflectances, raised to make up for bounces between microfacets
  Vec3Of<F> specular_albedo;
  Vec3Of<F> base_albedo;  // what the coat lets through: scattered, or by glass passed on

  TL_INLINE BsdfOf(const SurfaceOf<F>& surface, Vec3Of<F> to_viewer, const AlbedoTable& table)
      : out(to_viewer),
        normal(surface.normal),
        specular_normal(bent_normal(surface, to_viewer)),
        alpha(alpha_of(surface.roughness)),
        cos_out(max_of(dot(specular_normal, out), 1e-4f)) {
    const Material& m = load_constant(surface.material);
    const Vec2Of<F> albedo = table.at(cos_out, surface.roughness);
    // Turquin 2019, "Practical Multiple Scattering Compensation for Microfacet Models", equation 16.
    const F lost = 1 / (albedo.x + albedo.y) - 1;
    const Vec3 coat = min_of(square((m.ior - 1) / (m.ior + 1)) * m.specular_color, Vec3(1));
    const Vec3Of<F> coat_gain = (1.0f + coat * lost) * (m.specular * (1 - surface.metallic));
    const Vec3Of<F> metal_gain = (1.0f + surface.base_color * lost) * surface.metallic;
    head_on = coat * coat_gain + surface.base_color * metal_gain;
    grazing = coat_gain + metal_gain;
    specular_albedo = head_on * albedo.x + grazing * albedo.y;
    const F coat_albedo = largest((coat * albedo.x + albedo.y) * coat_gain);
    base_albedo = surface.base_color * max_of(1 - surface.metallic - coat_albedo, 0.0f);
  }

  /// The specular lobe times the cosine of `in`, without the density of microfacets.
  TL_INLINE Vec3Of<F> specular_weight(Vec3Of<F> half, F cos_in) const {
    return lerp(head_on, grazing, schlick_weight(dot(half, out))) *
           (ggx_visibility(alpha, cos_out, cos_in) * cos_in);
  }

  /// The BSDF times the cosine of `in`, a unit vector towards the light.
  TL_INLINE Vec3Of<F> evaluate(Vec3Of<F> in) const {
    const Vec3Of<F> half = unit(in + out);
    return base_albedo * (saturate(dot(normal, in)) * (1 / kPi)) +
           specular_weight(half, saturate(dot(specular_normal, in))) *
               ggx_density(alpha, specular_normal, half);
  }

  /// The normal of a microfacet that the viewer sees.
  TL_INLINE Vec3 sample_facet(Vec2 random) const {
    const Basis frame = Basis::around(specular_normal);
    return frame.to_world(
        sample_visible_normal(alpha, with_component(frame.to_local(out), 2, cos_out), random));
  }

  /// A direction of unit length, which may lie below the surface. Its weight is evaluate() / density().
  TL_INLINE Vec3 sample(float lobe, Vec2 random) const {
    if (lobe < specular_chance()) return mirrored(out, sample_facet(random));
    const float radius = sqrtf(random.y), angle = 2 * kPi * random.x;
    return Basis::around(normal).to_world({radius * cosf(angle), radius * sinf(angle), sqrtf(1 - random.y)});
  }

  /// Of sample(), per solid angle.
  TL_INLINE float density(Vec3 in) const {
    const Vec3 half = unit(in + out);
    const float specular = dot(half, specular_normal) > 0 ? ggx_density(alpha, specular_normal, half) *
                                                                reflection_density_factor(alpha, cos_out)
                                                          : 0;
    return lerp(saturate(dot(normal, in)) * (1 / kPi), specular, specular_chance());
  }

 private:
  TL_INLINE float specular_chance() const {
    const float specular = largest(specular_albedo);
    return specular / max_of(specular + largest(base_albedo), 1e-20f);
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
using Bsdf = BsdfOf<float>;

}  // namespace twinlight
