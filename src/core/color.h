// Linear Rec.709 colour and its sRGB encoding (IEC 61966-2-1).
#pragma once

#include "core/math.h"

namespace twinlight {

template <Real F = float>
TL_INLINE F luminance(Vec3Of<F> color) {
  return dot(color, Vec3Of<F>(0.2126f, 0.7152f, 0.0722f));
}

TL_INLINE float srgb_to_linear(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

TL_INLINE float linear_to_srgb(float linear) {
  return linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

/// From [0, 1] to the nearest of 0 to 255. NaN gives 0.
template <Real F>
TL_INLINE IndexOf<F> to_byte(F x) {
  return round_to_int(saturate(x) * 255);
}

/// to_byte(linear_to_srgb(x)) without the power, which is slow on a CPU. In the fourth root of x the curve is
/// nearly a parabola, and this least-squares fit is within 0.02 of a step.
template <Real F>
TL_INLINE IndexOf<F> to_srgb_byte(F linear) {
  const F t = sqrt_of(sqrt_of(saturate(linear)));
  const F curve = (((0.0788583f * t - 0.3293805f) * t + 1.1173570f) * t + 0.1980361f) * t - 0.0648430f;
  return to_byte(select(linear <= 0.0031308f, 12.92f * linear, curve));
}

/// srgb_to_linear() without the power, from 0 to 1. This least-squares fit is within 0.05 of an 8-bit step.
template <Real F>
TL_INLINE F rough_srgb_to_linear(F x) {
  const F curve =
      ((((0.0787293f * x - 0.2856695f) * x + 0.6480487f) * x + 0.5262988f) * x + 0.0317913f) * x + 0.0009544f;
  return select(x <= 0.04045f, x * (1 / 12.92f), curve);
}

/// Red in the lowest byte, which is the first in memory.
template <class Int>
TL_INLINE Int pack_rgba8(Int r, Int g, Int b, Int a) {
  return r | g << 8 | b << 16 | a << 24;
}

}  // namespace twinlight
