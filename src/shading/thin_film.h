// The colours of a film about as thick as a wavelength, as KHR_materials_iridescence defines them: Belcour
// and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence".
#pragma once

#include "shading/microfacet.h"

namespace twinlight {

/// The colour of the spectrum cos(2 pi delay / wavelength), for a delay in nanometres. It is the Fourier
/// transform of the paper's Gaussian fit to the CIE observer.
TL_INLINE Vec3 fringe_color(float delay) {
  const float phase = delay * (2e-3f * kPi);
  const auto band = [&](float weight, float per_micrometre, float variance) {
    return weight * cosf(per_micrometre * phase) * expf(-variance * square(phase));
  };
  const Vec3 xyz(band(0.8466f, 1.681f, 0.0043278f) + band(0.1539f, 2.2399f, 0.0045282f),
                 band(1, 1.7953f, 0.0093046f), band(1, 2.2084f, 0.0066121f));
  // To Rec.709, with each row scaled so that an even spectrum is white.
  return {dot(xyz, Vec3(2.6897f, -1.2759f, -0.4138f)), dot(xyz, Vec3(-1.0221f, 1.9783f, 0.0438f)),
          dot(xyz, Vec3(0.0612f, -0.2245f, 1.1633f))};
}

/// The head-on reflectance with which Schlick's formula gives, at the viewer's angle, what a base reflects
/// under a film. `film` has that angle's cosine, the index and the thickness in nanometres.
TL_NOINLINE Vec3 under_thin_film(Vec3 base_reflectance, Vec3 film) {
  constexpr int kOrders = 2;
  const float ior = film.y, cos_inside = refracted_cosine(film.x, 1 / ior), grazing = schlick_weight(film.x);
  const float top = lerp(head_on_reflectance(ior), 1.0f, grazing);

  Vec3 round_trip, from_base;  // of the wave's amplitude, and of the power
  for (int i = 0; i < 3; ++i) {
    const float root = sqrtf(min_of(base_reflectance[i], 0.9999f)), base_ior = (1 + root) / (1 - root);
    const float bottom = lerp(head_on_reflectance(base_ior / ior), 1.0f, schlick_weight(cos_inside));
    round_trip[i] = with_sign(sqrtf(top * bottom), ior - base_ior);  // a denser base turns the phase over
    from_base[i] = square(1 - top) * bottom / max_of(1 - top * bottom, 1e-4f);
  }
  // The paper's equation 10.
  Vec3 reflectance = top + from_base, amplitude = 2.0f * (from_base - (1 - top));
  for (int order = 1; order <= kOrders; ++order)
    reflectance += (amplitude *= round_trip) * fringe_color(float(order) * 2 * ior * film.z * cos_inside);
  return min_of(max_of((reflectance - grazing) / max_of(1 - grazing, 1e-3f), Vec3(0)), Vec3(1));
}

}  // namespace twinlight
