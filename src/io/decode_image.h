// Textures from the bytes of their files.
#pragma once

#include "io/files.h"
#include "scene/scene.h"

namespace twinlight {

/// The content decides the format: PNG, JPEG, WebP, BMP or TGA. Colour profiles are ignored, as glTF
/// demands. Throws FileError.
Image decode_image(ByteSpan bytes);

}  // namespace twinlight
