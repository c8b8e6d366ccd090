// Curves from scene-linear colour to the linear colour of a display, from 0 to 1.
#pragma once

#include "core/color.h"
#include "post/frame_request.h"

namespace twinlight {

/// Khronos PBR Neutral, 2024.
template <Real F>
TL_INLINE Vec3Of<F> neutral_tone(Vec3Of<F> color) {
  constexpr float kReflectance = 0.04f, kKnee = 0.8f - kReflectance, kHeadroom = 1 - kKnee;
  constexpr float kDesaturation = 0.15f;
  const F darkest = smallest(color);
  color -=
      select(darkest < 2 * kReflectance, darkest - square(darkest) * (0.25f / kReflectance), kReflectance);
  const F peak = largest(color);
  if (!any(peak > kKnee)) return color;
  const F new_peak = 1 - kHeadroom * kHeadroom / (peak + (kHeadroom - kKnee));
  return select(
      peak > kKnee,
      lerp(Vec3Of<F>(new_peak), color * (new_peak / peak), 1 / (kDesaturation * (peak - new_peak) + 1)),
      color);
}

/// Stephen Hill's fit of the ACES reference and output transforms, with the usual gain of 1 / 0.6.
TL_INLINE Vec3 aces_tone(Vec3 color) {
  const Basis into = {
      {0.59719f, 0.35458f, 0.04823f}, {0.076f, 0.90834f, 0.01566f}, {0.0284f, 0.13383f, 0.83777f}};
  const Basis back = {
      {1.60475f, -0.53108f, -0.07367f}, {-0.10208f, 1.10813f, -0.00605f}, {-0.00327f, -0.07276f, 1.07602f}};
  const Vec3 c = into.to_local(color * (1 / 0.6f));
  return back.to_local((c * (c + 0.0245786f) - 0.000090537f) / (c * (0.983729f * c + 0.432951f) + 0.238081f));
}

/// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its contrast curve (2023, "Minimal AgX
/// Implementation").
TL_INLINE Vec3 agx_tone(Vec3 color) {
  const Basis inset = {{0.8424791f, 0.0784336f, 0.0792237f},
                       {0.0423282f, 0.8784686f, 0.0791661f},
                       {0.0423757f, 0.0784336f, 0.879143f}};
  const Basis outset = {{1.196879f, -0.0980209f, -0.0990297f},
                        {-0.0528969f, 1.1519031f, -0.0989612f},
                        {-0.0529716f, -0.0980435f, 1.1510737f}};
  const auto contrast = [](float linear) {
    constexpr float kLowestStop = -12.47393f, kStops = 16.5f;
    const float x = saturate((log2f(linear) - kLowestStop) / kStops);
    return (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
  };
  const Vec3 in = inset.to_local(color);
  const Vec3 out = max_of(outset.to_local({contrast(in.x), contrast(in.y), contrast(in.z)}), Vec3(0));
  return {powf(out.x, 2.2f), powf(out.y, 2.2f), powf(out.z, 2.2f)};
}

/// Straight lines, over stops, through the sRGB values that Blender's Filmic view gives to greys.
template <Real F>
TL_INLINE F filmic_tone(F linear) {
  constexpr int kPoints = 11;
  constexpr float kGreys[kPoints] = {0.001f, 0.01f, 0.03f, 0.1f, 0.18f, 0.5f, 1, 2, 4, 8, 16};
  constexpr float kBytes[kPoints] = {0, 26, 52, 99, 128, 177, 206, 228, 242, 251, 255};
  const F stops = rough_log2(max_of(linear, F(0.0f)));
  F encoded = 0;
  TL_UNROLL
  for (int i = 1; i < kPoints; ++i) {
    const float from = log2f(kGreys[i - 1]), to = log2f(kGreys[i]);
    encoded += saturate((stops - from) * (1 / (to - from))) * ((kBytes[i] - kBytes[i - 1]) / 255);
  }
  return rough_srgb_to_linear(encoded);
}

template <Real F>
TL_INLINE Vec3Of<F> tone_mapped(Vec3Of<F> color, ToneMap curve) {
  color = min_of(color, Vec3Of<F>(1e6f));  // keeps every curve's squares finite
  if (curve == ToneMap::neutral) return neutral_tone(color);
  const auto other_tone = [curve](Vec3 c) { return curve == ToneMap::agx ? agx_tone(c) : aces_tone(c); };
  if (curve == ToneMap::filmic)
    color = {filmic_tone(color.x), filmic_tone(color.y), filmic_tone(color.z)};
  else if (curve != ToneMap::none)
    color = in_each_lane(largest(color) > 0, other_tone, color);
  return {saturate(color.x), saturate(color.y), saturate(color.z)};
}

}  // namespace twinlight
