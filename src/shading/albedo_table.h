// How much light GGX reflects in all, with one bounce: the second sum of Karis 2013, "Real Shading in Unreal
// Engine 4".
#pragma once

#include "core/math.h"

namespace twinlight {

class Device;

/// Between the entries of a square grid that starts at `first`. `at` counts entries, and lies before the
/// last.
template <class T, Real F>
TL_INLINE auto bilinear_in_grid(const T* entries, IntOf<F> first, IntOf<F> side, Vec2Of<F> at) {
  const IntOf<F> x = to_int(at.x), y = to_int(at.y), corner = first + y * side + x;
  const auto along = [&](IntOf<F> left) {
    return lerp(gather(entries, left), gather(entries, left + 1), at.x - to_float(x));
  };
  return lerp(along(corner), along(corner + side), at.y - to_float(y));
}

struct AlbedoTable {
  static constexpr int kSide = 32;

  /// Rows are roughness. Columns are the square root of the cosine, since grazing angles change fastest.
  const Aligned<Vec2>* entries;

  /// The albedo is x * (head-on reflectance) + y * (grazing reflectance).
  template <Real F>
  TL_INLINE Vec2Of<F> at(F cosine, F roughness) const {
    constexpr float kLast = kSide - 1.0001f;
    return bilinear_in_grid(entries, 0, kSide, Vec2Of<F>(sqrt_of(saturate(cosine)), roughness) * kLast);
  }
};

/// Writes kSide * kSide entries in the device's memory.
void fill_albedo_table(Device& device, Aligned<Vec2>* entries);

}  // namespace twinlight
