// The GGX distribution of microfacets. `alpha` is the square of glTF's roughness.
#pragma once

#include "core/math.h"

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

/// A visible normal, in the frame of the surface. Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with
/// Spherical Caps".
TL_INLINE Vec3 sample_visible_normal(float alpha, Vec3 out, Vec2 random) {
  const Vec3 stretched = unit({out.x * alpha, out.y * alpha, out.z});
  const float z = (1 - random.y) * (1 + stretched.z) - stretched.z;
  const float radius = sqrtf(saturate(1 - z * z)), angle = 2 * kPi * random.x;
  const Vec3 half = Vec3(radius * cosf(angle), radius * sinf(angle), z) + stretched;
  return unit({half.x * alpha, half.y * alpha, half.z});
}

/// The density of directions reflected about such normals, divided by ggx_density.
TL_INLINE float reflection_density_factor(float alpha, float cos_out) {
  return 0.5f / (cos_out + smith_term(alpha, cos_out));
}

/// How far Fresnel reflectance has risen from its head-on to its grazing value. Schlick 1994.
template <Real F = float>
TL_INLINE F schlick_weight(F cosine) {
  const F m = saturate(1 - cosine);
  return square(square(m)) * m;
}

template <Real F = float>
TL_INLINE Vec3Of<F> mirrored(Vec3Of<F> direction, Vec3Of<F> normal) {
  return normal * (2 * dot(normal, direction)) - direction;
}

}  // namespace twinlight
