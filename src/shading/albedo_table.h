// How much light GGX reflects in all, with one bounce: the second sum of Karis 2013, "Real Shading in Unreal
// Engine 4".
#pragma once

#include "compute/grid.h"

namespace twinlight {

class Device;

struct AlbedoTable {
  static constexpr int kSide = 32;

  /// Rows are roughness. Columns are the square root of the cosine, since grazing angles change fastest.
  Grid<Vec2> grid;

  /// The albedo is x * (head-on reflectance) + y * (grazing reflectance).
  template <Real F>
  TL_INLINE Vec2Of<F> at(F cosine, F roughness) const {
    constexpr float kLast = kSide - 1.0001f;
    return grid.at(Vec2Of<F>(sqrt_of(saturate(cosine)), roughness) * kLast);
  }
};

void fill_albedo_table(Device& device, Grid<Vec2> grid);

}  // namespace twinlight
