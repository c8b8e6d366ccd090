// Textures from the bytes of their files.
#pragma once

#include "io/files.h"
#include "scene/scene.h"

namespace twinlight {

/// Decides how floats become bytes: as they are, in sRGB, or in sRGB and scaled so that none is clipped.
enum class ImageRole : u8 { data, color, light };

struct DecodedImage {
  Image image;
  float white = 1;  // what a full texel stands for
};

/// The content decides the format: PNG, JPEG, WebP, BMP, TGA, HDR, EXR or KTX2. Colour profiles are ignored,
/// as glTF demands. Throws FileError.
DecodedImage decode_image(ByteSpan bytes, ImageRole role = ImageRole::color);

}  // namespace twinlight
