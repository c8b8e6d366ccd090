// How much light GGX reflects in all, with one bounce: the second sum of Karis 2013, "Real Shading in Unreal
// Engine 4".
#pragma once

#include "core/math.h"

namespace twinlight {

class Device;

struct AlbedoTable {
  static constexpr int kSide = 32;

  /// Rows are roughness. Columns are the square root of the cosine, since grazing angles change fastest.
  const Aligned<Vec2>* entries;

  /// The albedo is x * (head-on reflectance) + y * (grazing reflectance).
  TL_INLINE Vec2 at(float cosine, float roughness) const {
    constexpr float kLast = kSide - 1.0001f;
    const float x = sqrtf(saturate(cosine)) * kLast, y = roughness * kLast;
    const Aligned<Vec2>* corner = entries + (int(y) * kSide + int(x));
    const float across = x - float(int(x));
    return lerp(lerp(corner[0].value, corner[1].value, across),
                lerp(corner[kSide].value, corner[kSide + 1].value, across), y - float(int(y)));
  }
};

/// Writes kSide * kSide entries in the device's memory.
void fill_albedo_table(Device& device, Aligned<Vec2>* entries);

}  // namespace twinlight
