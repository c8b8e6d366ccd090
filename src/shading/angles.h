// Angles by minimax polynomials. On a CPU the library's functions are calls that take several times as long.
#pragma once

#include "core/math.h"

namespace twinlight {

/// atan2(y, x) / pi, from -1 to 1, within 2e-7.
template <Real F>
TL_INLINE F half_turns_to(F x, F y) {
  const F ax = abs_of(x), ay = abs_of(y);
  const F t = min_of(ax, ay) / max_of(max_of(ax, ay), 1e-37f), s = t * t;
  const F high = ((0.00216825672f * s - 0.0106965427f) * s + 0.0253449879f) * s - 0.0421230289f;
  const F in_octant = t * (((high * s + 0.0630502335f) * s - 0.106052476f) * s + 0.318308648f);
  // Signs take the place of branches, which random directions would defeat.
  const F short_of_quarter = 0.25f + with_sign(0.25f - in_octant, ax - ay);
  return with_sign(0.5f - with_sign(short_of_quarter, x), y);
}

/// The point of the unit circle at the angle (fraction - 0.5) * 2 pi, for a fraction from 0 to 1.
template <Real F>
TL_INLINE Vec2Of<F> on_circle(F fraction) {
  const F x = fraction - 0.5f, s = x * x;
  // Of half the angle.
  const F sine =
      x * ((((0.0772201248f * s - 0.598045172f) * s + 2.55003138f) * s - 5.16770688f) * s + 3.14159258f);
  const F cosine = (((0.219697167f * s - 1.33188037f) * s + 4.05841195f) * s - 4.93479286f) * s + 1;
  return {(cosine - sine) * (cosine + sine), 2 * sine * cosine};
}

}  // namespace twinlight
