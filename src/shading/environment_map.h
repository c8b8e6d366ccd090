// The environment, as kernels read it.
#pragma once

#include "scene/environment.h"
#include "shading/angles.h"
#include "shading/texture.h"

namespace twinlight {

struct EnvironmentMap {
  const Vec3* texels;
  int width, height;

  /// Bilinear. The direction is of unit length.
  template <Real F = float>
  TL_INLINE Vec3Of<F> radiance(Vec3Of<F> direction) const {
    if (width * height == 1) return texels[0];
    return radiance_at(place_of(direction));
  }

  /// As map_position_of, to a millionth, without the library's functions.
  template <Real F = float>
  static TL_INLINE Vec2Of<F> place_of(Vec3Of<F> direction) {
    return {0.5f + 0.5f * half_turns_to(direction.x, direction.z),
            half_turns_to(direction.y, sqrt_of(square(direction.x) + square(direction.z)))};
  }

  template <Real F = float>
  TL_INLINE Vec3Of<F> radiance_at(Vec2Of<F> uv) const {
    const Taps<F> x(uv.x, width, Wrap::repeat), y(uv.y, height, Wrap::clamp);
    const auto along = [&](IntOf<F> row) {
      return lerp(gather(texels, row * width + x.first), gather(texels, row * width + x.second), x.weight);
    };
    return lerp(along(y.first), along(y.second), y.weight);
  }
};

}  // namespace twinlight
