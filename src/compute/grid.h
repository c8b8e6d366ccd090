// A small two-dimensional table of Vec2 or Vec4 that is read between its entries. On a GPU the texture units
// do that, with weights of eight bits.
#pragma once

#include "core/math.h"

namespace twinlight {

template <class T>
struct Grid {
  T* entries = nullptr;
  int pitch = 0;
  u64 texture = 0;

  TL_INLINE T& entry(int x, int y) const { return entries[y * pitch + x]; }

  /// Bilinear. `place` counts entries, and lies before the last column and row.
  template <Real F>
  TL_INLINE auto at(Vec2Of<F> place) const {
#ifdef __CUDA_ARCH__
    using Texel = std::conditional_t<T::length() == 2, float2, float4>;
    const Texel texel = tex2D<Texel>(texture, place.x + 0.5f, place.y + 0.5f);
    T value;
    memcpy(&value, &texel, sizeof value);
    return value;
#else
    const IntOf<F> x = to_int(place.x), y = to_int(place.y), corner = y * pitch + x;
    const auto along = [&](const T* row) {
      return lerp(gather(row, corner), gather(row + 1, corner), place.x - to_float(x));
    };
    return lerp(along(entries), along(entries + pitch), place.y - to_float(y));
#endif
  }
};

}  // namespace twinlight
