// The formats that stb_image reads for us.
#pragma once

#include "io/files.h"
#include "io/read_picture.h"
#include "scene/scene.h"

namespace twinlight {

/// PNG, BMP or TGA, as a texture.
Image read_stb_image(ByteSpan bytes);
/// From its header alone.
glm::ivec2 stb_size(ByteSpan bytes);

/// The same formats, with the file's own channels and all of its 8 or 16 bits.
Picture read_stb_picture(ByteSpan bytes);

}  // namespace twinlight
