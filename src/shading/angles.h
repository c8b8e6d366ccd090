// Angles by minimax polynomials. On a CPU the library's functions are calls that take several times as long.
#pragma once

#include "core/math.h"

namespace twinlight {

/// atan2(y, x) / pi, from -1 to 1, within 2e-7.
TL_INLINE float half_turns_to(float x, float y) {
  const float ax = fabsf(x), ay = fabsf(y);
  const float t = min_of(ax, ay) / max_of(max_of(ax, ay), 1e-37f), s = t * t;
  const float high = ((0.00216825672f * s - 0.0106965427f) * s + 0.0253449879f) * s - 0.0421230289f;
  const float in_octant = t * (((high * s + 0.0630502335f) * s - 0.106052476f) * s + 0.318308648f);
  // Signs take the place of branches, which random directions would defeat.
  const float short_of_quarter = 0.25f + copysignf(0.25f - in_octant, ax - ay);
  return copysignf(0.5f - copysignf(short_of_quarter, x), y);
}

/// The point of the unit circle at the angle (fraction - 0.5) * 2 pi, for a fraction from 0 to 1.
TL_INLINE Vec2 on_circle(float fraction) {
  const float x = fraction - 0.5f, s = x * x;
  // Of half the angle.
  const float sine =
      x * ((((0.0772201248f * s - 0.598045172f) * s + 2.55003138f) * s - 5.16770688f) * s + 3.14159258f);
  const float cosine = (((0.219697167f * s - 1.33188037f) * s + 4.05841195f) * s - 4.93479286f) * s + 1;
  return {(cosine - sine) * (cosine + sine), 2 * sine * cosine};
}

}  // namespace twinlight
