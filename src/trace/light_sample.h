// What every kind of light gives when it is sampled from a point.
#pragma once

#include "core/math.h"

namespace twinlight {

inline constexpr int kGlossBits = 14;

/// A point that light is wanted for.
template <Real F>
struct LightReceiverOf {
  Vec3Of<F> position;
  /// Of unit length: no light from below its horizon counts. It is zero if light from all sides does. The
  /// shading normal may lean away from it, so light at the horizon can still matter.
  Vec3Of<F> normal;
  IndexOf<F> gloss = 0;  // which part of the environment it mirrors: see EnvironmentSampler

  TL_INLINE MaskOf<F> takes_all_sides() const { return length_squared(normal) == 0; }
};
using LightReceiver = LightReceiverOf<float>;

template <Real F>
struct LightSampleOf {
  Vec3Of<F> direction = Vec3(0, 0, 1);  // towards the light, of unit length
  F distance = 0;                       // that must be free
  Vec3Of<F> light =
      Vec3(0);            // radiance over density: an estimate of the irradiance on a surface that faces it
  F density = kInfinity;  // per solid angle; infinite for a light that no ray can meet by chance
  MaskOf<F> is_environment = everywhere<F>(false);

  /// Where `among` holds, becomes the sample of a light that was picked with this chance.
  TL_INLINE void take(MaskOf<F> among, const LightSampleOf& other, F chance) {
    direction = select(among, other.direction, direction);
    distance = select(among, other.distance, distance);
    light = select(among, other.light * (1 / chance), light);
    density = select(among, other.density * chance, density);
  }
};
using LightSample = LightSampleOf<float>;

/// The weight of a sample that one way of sampling found, and another might have. The power heuristic of
/// Veach and Guibas 1995, "Optimally Combining Sampling Techniques for Monte Carlo Rendering".
template <Real F>
TL_INLINE F mis_weight(F own_density, F other_density) {
  return 1 / (1 + square(other_density / own_density));
}

}  // namespace twinlight
