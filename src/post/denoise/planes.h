// The denoiser's working pictures. Each number has a plane of its own, so that a CPU's lanes and a GPU's
// threads both read pixels that lie side by side.
#pragma once

#include "compute/wide_real.h"

namespace twinlight {

/// One number for each of the pixels that a step treats at once.
using Run = WideReal;
inline constexpr int kRunLength = kWideLanes;

/// For a Run, or for one pixel.
template <Real F = Run>
TL_INLINE F load(const float* first) {
  if constexpr (std::is_same_v<F, float>)
    return *first;
  else
    return F::load(first);
}
template <Real F>
TL_INLINE void store(float* first, F values) {
  if constexpr (std::is_same_v<F, float>)
    *first = values;
  else
    values.store(first);
}

/// Two numbers of eight significant bits in the place of one. That is enough for what only weighs pixels.
template <Real F>
TL_INLINE F pack_pair(F first, F second) {
  constexpr int kLow = 0xffff, kHalf = 0x8000;
  return float_from(((bits_of(first) + kHalf) & ~kLow) | ((bits_of(second) + kHalf) >> 16 & kLow));
}
TL_INLINE Vec2Of<Run> unpack_pair(Run both) {
  return {float_from(bits_of(both) & ~0xffff), float_from(bits_of(both) << 16)};
}

template <Real F>
struct NoisyLight {
  Vec3Of<F> light;
  F variance;  // summed over the channels
};

struct LightPlanes {
  float *red, *green, *blue, *variance;

  TL_INLINE NoisyLight<Run> at(int i) const {
    return {{load(red + i), load(green + i), load(blue + i)}, load(variance + i)};
  }
  template <Real F>
  TL_INLINE void set(int i, const NoisyLight<F>& value) const {
    store(red + i, value.light.x);
    store(green + i, value.light.y);
    store(blue + i, value.light.z);
    store(variance + i, value.variance);
  }
};

template <Real F>
struct GuideSurface {
  Vec3Of<F> albedo;  // 0 where there is nothing to denoise, and above 0 in every channel elsewhere
  Vec3Of<F> normal;
  F depth;
};

struct SurfacePlanes {
  float *x, *y, *z;  // albedo and normal, in pairs
  float* depth;

  TL_INLINE GuideSurface<Run> at(int i) const {
    const Vec2Of<Run> a = unpack_pair(load(x + i)), b = unpack_pair(load(y + i)),
                      c = unpack_pair(load(z + i));
    return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, load(depth + i)};
  }
  TL_INLINE MaskOf<Run> exists_at(int i) const { return unpack_pair(load(x + i)).x > 0; }
  TL_INLINE void set(int i, const GuideSurface<float>& value) const {
    x[i] = pack_pair(value.albedo.x, value.normal.x);
    y[i] = pack_pair(value.albedo.y, value.normal.y);
    z[i] = pack_pair(value.albedo.z, value.normal.z);
    depth[i] = value.depth;
  }
};

/// Views lie one below another. Each row has empty pixels on both sides, so only rows need testing.
struct PlaneLayout {
  static constexpr int kBorder = 16;

  int width, rows;  // of a view
  int pitch;

  static int pitch_for(int width) { return round_up(width, kBorder) + 2 * kBorder; }
  TL_INLINE bool has_row(int row) const { return row >= 0 && row < rows; }
};

/// The eight neighbours of a pixel, going round it.
TL_INLINE constexpr int ring_x(int k) { return k % 4 == 0 ? 0 : k < 4 ? 1 : -1; }
TL_INLINE constexpr int ring_y(int k) { return ring_x((k + 2) % 8); }

}  // namespace twinlight
