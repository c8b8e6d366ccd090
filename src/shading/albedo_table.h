// How much light each lobe scatters in all, with one bounce. For GGX that is the second sum of Karis 2013,
// "Real Shading in Unreal Engine 4".
#pragma once

#include "compute/grid.h"
#include "scene/material.h"

namespace twinlight {

struct AlbedoTable {
  static constexpr int kSide = 32;
  static constexpr u32 kReflection = 0, kSheen = 1, kFirstGlass = 2;

  /// The tables lie one below another. Rows are roughness. Columns are the square root of the cosine, since
  /// grazing angles change fastest.
  Grid<Vec2> grid;

  /// The albedo is x * (head-on reflectance) + y * (grazing reflectance).
  template <Real F>
  TL_INLINE Vec2Of<F> of_reflection(F cosine, F roughness) const {
    return at(kReflection, cosine, roughness);
  }

  template <Real F>
  TL_INLINE F of_sheen(F cosine, F roughness) const {
    return at(kSheen, cosine, roughness).x;
  }

  /// From outside, of refraction alone. From inside, of refraction and reflection together.
  TL_INLINE float of_solid(const Material& glass, bool is_inside, float cosine, float roughness) const {
    const Vec2 both = at(glass.glass_table, cosine, roughness);
    return is_inside ? both.y : both.x;
  }

 private:
  template <Real F>
  TL_INLINE Vec2Of<F> at(u32 table, F cosine, F roughness) const {
    constexpr float kLast = kSide - 1.0001f;
    return Grid<Vec2>{grid.entries + size_t(table) * kSide * kSide, kSide}.at(
        Vec2Of<F>(sqrt_of(saturate(cosine)), roughness) * kLast);
  }
};

}  // namespace twinlight
