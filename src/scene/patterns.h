// Pictures for textures, made from a few numbers. Each joins itself at its edges.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// Two linear colours, and whether the picture is to hold them in sRGB.
struct Palette {
  Vec3 first, second;
  bool is_srgb;
};

/// Two by two squares, with the first colour at the top left.
Image checker_image(const Palette& palette);

/// Clouds, about four across.
Image noise_image(const Palette& palette, u32 octaves, u32 seed);

}  // namespace twinlight
