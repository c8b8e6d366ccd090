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
  TL_INLINE Vec3 radiance(Vec3 direction) const {
    if (width * height == 1) return texels[0];
    return radiance_at(place_of(direction));
  }

  /// As map_position_of, to a millionth, without the library's functions.
  static TL_INLINE Vec2 place_of(Vec3 direction) {
    return {0.5f + 0.5f * half_turns_to(direction.x, direction.z),
            half_turns_to(direction.y, sqrtf(square(direction.x) + square(direction.z)))};
  }

  TL_INLINE Vec3 radiance_at(Vec2 uv) const {
    const Taps x(uv.x, width, Wrap::repeat), y(uv.y, height, Wrap::clamp);
    const auto along = [&](int row) {
      return lerp(texels[row * width + x.first], texels[row * width + x.second], x.weight);
    };
    return lerp(along(y.first), along(y.second), y.weight);
  }
};

}  // namespace twinlight
