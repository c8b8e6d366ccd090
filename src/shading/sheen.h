// The fibres of cloth, as KHR_materials_sheen defines them: Conty Estevez and Kulla 2017, "Production
// Friendly Microfacet Sheen BRDF".
#pragma once

#include "shading/albedo_table.h"
#include "shading/microfacet.h"

namespace twinlight {

/// The paper's fit does not hold for smoother cloth.
template <Real F = float>
TL_INLINE F sheen_alpha_of(F roughness) {
  return square(max_of(roughness, F(0.07f)));
}

/// The lobe times the cosine of the light. The arguments are the cosines of the viewer, the light and the
/// half vector, then alpha.
TL_NOINLINE float charlie_lobe(Vec4 arguments) {
  const float alpha = arguments.w, smoothness = square(1 - alpha);
  const auto fit = [&](float x) {
    const auto between = [&](float rough, float smooth) { return lerp(rough, smooth, smoothness); };
    return between(21.5473f, 25.3245f) /
               (1 + between(3.82987f, 3.32435f) * powf(x, between(0.19823f, 0.16801f))) +
           between(-1.9776f, -1.27393f) * x + between(-4.32054f, -4.85967f);
  };
  const auto lambda = [&](float cosine) {
    return expf(cosine < 0.5f ? fit(cosine) : 2 * fit(0.5f) - fit(saturate(1 - cosine)));
  };
  const float density = (2 + 1 / alpha) * powf(saturate(1 - square(arguments.z)), 0.5f / alpha) / (2 * kPi);
  return density / (4 * arguments.x * (1 + lambda(arguments.x) + lambda(arguments.y)));
}

template <Real F>
struct SheenOf {
  Vec3Of<F> color, albedo;
  F alpha, cos_out;

  static TL_INLINE SheenOf of(Vec3Of<F> color, F roughness, F cos_out, const AlbedoTable& table) {
    // At grazing angles the fit reflects more light than it gets.
    const F albedo = table.of_sheen(cos_out, roughness);
    color *= 1 / max_of(albedo, F(1.0f));
    return {color, color * albedo, sheen_alpha_of(roughness), cos_out};
  }

  /// The axis of the cosine lobe that is most like this one, of any length. Fibres scatter light back, so it
  /// leans to the viewer's side. The numbers are fitted.
  TL_INLINE Vec3Of<F> lobe_axis(Vec3Of<F> normal, Vec3Of<F> out) const {
    return out + normal * (sqrt_of(alpha) * (3.6f - 3 * cos_out) - cos_out);
  }

  /// The BRDF times the cosine of `in`.
  TL_INLINE Vec3Of<F> evaluate(Vec3Of<F> normal, Vec3Of<F> in, Vec3Of<F> half) const {
    const Vec4Of<F> arguments(cos_out, dot(normal, in), dot(normal, half), alpha);
    return color * in_each_lane(arguments.y > 0, [](Vec4 own) { return Vec3(charlie_lobe(own)); }, arguments);
  }
};

}  // namespace twinlight
