// How paths read textures.
#pragma once

#include "shading/texture.h"

namespace twinlight {

/// One bilinear probe in the nearest mip level. A pixel's many paths do the rest of the filtering.
struct NearestLevelSampler {
  TextureView textures;

  template <Real F>
  TL_INLINE Vec3Of<F> sample(u32 texture, const FootprintOf<F>& footprint) const {
    const TextureLayout& layout = textures.layouts[texture];
    const Vec2 size(layout.width, layout.height);
    const Vec2Of<F> x = footprint.per_x * size, y = footprint.per_y * size;
    // Half the exponent of twice the squared length is the rounded logarithm of the length.
    const IntOf<F> exponent = IntOf<F>(bits_of(2 * max_of(dot(x, x), dot(y, y))) >> 23) - 127;
    const TextureLevel<F> level(layout, textures.texels, clamp_from_zero(exponent >> 1, layout.last_level));
    return textures.bilinear(level, footprint.at);
  }
};

/// The same behind a call, since a layered material reads too many textures to repeat the code for each.
struct CalledNearestLevelSampler {
  TextureView textures;

  TL_NOINLINE Vec3 sample(u32 texture, Footprint footprint) const {
    return NearestLevelSampler{textures}.sample(texture, footprint);
  }
};

}  // namespace twinlight
