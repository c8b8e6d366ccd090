// A small two-dimensional table that is read between its entries.
#pragma once

#include "core/math.h"

namespace twinlight {

template <class T>
struct Grid {
  Aligned<T>* entries = nullptr;
  int pitch = 0;

  TL_INLINE T& entry(int x, int y) const { return entries[y * pitch + x].value; }

  /// Bilinear. `place` counts entries, and lies before the last column and row.
  template <Real F>
  TL_INLINE auto at(Vec2Of<F> place) const {
    const IntOf<F> x = to_int(place.x), y = to_int(place.y), corner = y * pitch + x;
    const auto along = [&](const Aligned<T>* row) {
      return lerp(gather(row, corner), gather(row + 1, corner), place.x - to_float(x));
    };
    return lerp(along(entries), along(entries + pitch), place.y - to_float(y));
  }
};

/// On a GPU the texture units read this one, with weights of eight bits.
struct ColorGrid : Grid<Vec4> {
  u64 texture = 0;

  template <Real F>
  TL_INLINE Vec3Of<F> color_at(Vec2Of<F> place) const {
#ifdef __CUDA_ARCH__
    const float4 texel = tex2D<float4>(texture, place.x + 0.5f, place.y + 0.5f);
    return {texel.x, texel.y, texel.z};
#else
    return at(place);
#endif
  }
};

}  // namespace twinlight
