// Light from far away, in every direction.
#pragma once

#include <vector>

#include "core/math.h"

namespace twinlight {

/// Where a unit direction lies on an equirectangular map: u across and v down, both from 0 to 1.
TL_INLINE Vec2 map_position_of(Vec3 direction) {
  return {0.5f + atan2f(direction.z, direction.x) * (0.5f / kPi),
          acosf(clamp_to(direction.y, -1.0f, 1.0f)) * (1 / kPi)};
}

TL_INLINE Vec3 direction_at(Vec2 map_position) {
  const float azimuth = (map_position.x - 0.5f) * 2 * kPi, polar = map_position.y * kPi;
  return {sinf(polar) * cosf(azimuth), cosf(polar), sinf(polar) * sinf(azimuth)};
}

/// An equirectangular map. Its values are finite and not negative.
struct Environment {
  int width = 1, height = 1;
  std::vector<Vec3> radiance = {Vec3(0)};

  static Environment constant(Vec3 radiance) { return {1, 1, {radiance}}; }
  /// Soft boxes under a dim dome, for models that bring no light of their own.
  static Environment studio();
};

}  // namespace twinlight
