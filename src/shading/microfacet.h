// The GGX distribution of microfacets. `alpha` is the square of glTF's roughness.
#pragma once

#include "shading/angles.h"

namespace twinlight {

/// Smoother surfaces are given this: a reflection is then blurred by about a tenth of a degree.
inline constexpr float kLeastAlpha = 1e-3f;

template <Real F = float>
TL_INLINE F alpha_of(F roughness) {
  return max_of(square(roughness), kLeastAlpha);
}

/// Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces", equation 33. The sine comes
/// from a cross product, because 1 - cosine^2 would cancel on smooth surfaces.
template <Real F = float>
TL_INLINE F ggx_density(F alpha, Vec3Of<F> normal, Vec3Of<F> half) {
  return square(alpha / (length_squared(cross(normal, half)) + square(alpha * dot(normal, half)))) *
         (1 / kPi);
}

/// cosine * (1 + 2 Lambda), from which Smith's masking terms follow. Heitz 2014, "Understanding the
/// Masking-Shadowing Function in Microfacet-Based BRDFs".
template <Real F = float>
TL_INLINE F smith_term(F alpha, F cosine) {
  return sqrt_of(square(cosine) * (1 - square(alpha)) + square(alpha));
}

/// Height-correlated masking and shadowing, divided by 4 cos_in cos_out.
template <Real F = float>
TL_INLINE F ggx_visibility(F alpha, F cos_out, F cos_in) {
  return 0.5f / (cos_in * smith_term(alpha, cos_out) + cos_out * smith_term(alpha, cos_in));
}

/// The point of the unit sphere at this height, and at this share of a turn around the z axis.
template <Real F = float>
TL_INLINE Vec3Of<F> on_sphere(F z, std::type_identity_t<F> turn) {
  return {on_circle(turn) * sqrt_of(saturate(1 - z * z)), z};
}

/// A visible normal, in the frame of the surface. Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with
/// Spherical Caps". There is one alpha, or one for x and one for y.
template <Real F, class Alpha>
TL_INLINE Vec3Of<F> sample_visible_normal(Alpha alpha, Vec3Of<F> out, Vec2Of<F> random) {
  const Vec2Of<F> alphas(alpha);
  const Vec3Of<F> stretched = unit<F>({out.x * alphas.x, out.y * alphas.y, out.z});
  const Vec3Of<F> half = on_sphere((1 - random.y) * (1 + stretched.z) - stretched.z, random.x) + stretched;
  return unit<F>({half.x * alphas.x, half.y * alphas.y, half.z});
}

/// The same in the world.
template <Real F, class Alpha>
TL_INLINE Vec3Of<F> sample_facet_in(const BasisOf<F>& frame, Alpha alpha, Vec3Of<F> out, Vec2Of<F> random) {
  const Vec3Of<F> local = frame.to_local(out);
  return frame.to_world(sample_visible_normal<F>(alpha, {local.x, local.y, max_of(local.z, 1e-4f)}, random));
}

template <Real F>
TL_INLINE Vec3Of<F> sample_facet(F alpha, Vec3Of<F> normal, Vec3Of<F> out, Vec2Of<F> random) {
  return sample_facet_in(BasisOf<F>::around(normal), alpha, out, random);
}

/// The density of directions reflected about such normals, divided by ggx_density.
template <Real F>
TL_INLINE F reflection_density_factor(F alpha, F cos_out) {
  return 0.5f / (cos_out + smith_term(alpha, cos_out));
}

template <Real F>
TL_INLINE F reflection_density(F alpha, Vec3Of<F> normal, F cos_out, Vec3Of<F> facet) {
  return select(dot(facet, normal) > 0,
                ggx_density(alpha, normal, facet) * reflection_density_factor(alpha, cos_out), 0.0f);
}

/// The share of the facets that the viewer sees which the light reaches too.
TL_INLINE float unshadowed_share(float alpha, float cos_out, float cos_in) {
  return cos_in > 0
             ? ggx_visibility(alpha, cos_out, cos_in) * cos_in / reflection_density_factor(alpha, cos_out)
             : 0;
}

/// That of the light which a thin wall lets through. With an index of 1, its facets bend nothing.
TL_INLINE float thin_roughness(float roughness, float ior) { return roughness * saturate(2 * ior - 2); }

TL_INLINE float head_on_reflectance(float ior) { return square((ior - 1) / (ior + 1)); }

/// How far Fresnel reflectance has risen from its head-on to its grazing value. Schlick 1994, "An Inexpensive
/// BRDF Model for Physically-based Rendering".
template <Real F = float>
TL_INLINE F schlick_weight(F cosine) {
  const F m = saturate(1 - cosine);
  return square(square(m)) * m;
}

template <Real F = float>
TL_INLINE Vec3Of<F> mirrored(Vec3Of<F> direction, Vec3Of<F> normal) {
  return normal * (2 * dot(normal, direction)) - direction;
}

// In these, `ratio` is of the index on the viewer's side to that on the other.

/// Snell's law. It is zero where all light is reflected.
TL_INLINE float refracted_cosine(float cos_out, float ratio) {
  return sqrtf(max_of(1 - square(ratio) * (1 - square(cos_out)), 0.0f));
}

TL_INLINE Vec3 refracted(Vec3 out, Vec3 normal, float ratio) {
  const float cos_out = dot(out, normal);
  return normal * (ratio * cos_out - refracted_cosine(cos_out, ratio)) - out * ratio;
}

/// Fresnel's equations for unpolarized light.
TL_INLINE float fresnel_reflectance(float cos_out, float ratio) {
  const float cos_in = refracted_cosine(cos_out, ratio);
  if (cos_in == 0) return 1;
  const float across = (ratio * cos_out - cos_in) / (ratio * cos_out + cos_in);
  const float along = (cos_out - ratio * cos_in) / (cos_out + ratio * cos_in);
  return (square(across) + square(along)) / 2;
}

}  // namespace twinlight
