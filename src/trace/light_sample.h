// What every kind of light gives when it is sampled from a point.
#pragma once

#include "core/math.h"

namespace twinlight {

/// A point that light is wanted for.
struct LightReceiver {
  Vec3 position;
  /// Of unit length: no light from below its horizon counts. It is zero if light from all sides does. The
  /// shading normal may lean away from it, so light at the horizon can still matter.
  Vec3 normal;

  TL_INLINE bool takes_all_sides() const { return length_squared(normal) == 0; }
};

struct LightSample {
  Vec3 direction = {0, 0, 1};  // towards the light, of unit length
  float distance = 0;          // that must be free
  Vec3 light = {0, 0, 0};  // radiance over density: an estimate of the irradiance on a surface that faces it
  float density = kInfinity;  // per solid angle; infinite for a light that no ray can meet by chance
  bool is_environment = false;
};

/// The weight of a sample that one way of sampling found, and another might have. The power heuristic of
/// Veach and Guibas 1995, "Optimally Combining Sampling Techniques for Monte Carlo Rendering".
TL_INLINE float mis_weight(float own_density, float other_density) {
  return 1 / (1 + square(other_density / own_density));
}

}  // namespace twinlight
