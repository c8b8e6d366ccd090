// The formats that stb_image reads for us.
#pragma once

#include "io/pictures/stored_picture.h"
#include "io/read_picture.h"
#include "scene/scene.h"

namespace twinlight {

/// PNG, and the rarer BMP, GIF and TGA, as a texture.
Image read_stb_image(ByteSpan bytes);

/// The same formats, with the file's own channels and all of its 8 or 16 bits.
Picture read_stb_picture(ByteSpan bytes);

/// Radiance RGBE, as three floats.
StoredPicture read_hdr(ByteSpan bytes);

}  // namespace twinlight
