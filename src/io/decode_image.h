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

/// From its header alone. It is zero if decode_image() would refuse that.
glm::ivec2 image_size(ByteSpan bytes);

inline double bytes_of_image(glm::ivec2 size) { return double(size.x) * size.y * sizeof(u32); }

}  // namespace twinlight
