// The environment, as kernels read it.
#pragma once

#include "scene/environment.h"
#include "shading/texture.h"

namespace twinlight {

struct EnvironmentMap {
  const Vec3* texels;
  int width, height;

  /// Bilinear. The direction is of unit length.
  TL_INLINE Vec3 radiance(Vec3 direction) const {
    if (width * height == 1) return texels[0];
    const Vec2 uv = map_position_of(direction);
    const Taps x(uv.x, width, Wrap::repeat), y(uv.y, height, Wrap::clamp);
    const auto along = [&](int row) {
      return lerp(texels[row * width + x.first], texels[row * width + x.second], x.weight);
    };
    return lerp(along(y.first), along(y.second), y.weight);
  }
};

}  // namespace twinlight
