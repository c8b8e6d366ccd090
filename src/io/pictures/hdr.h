// Radiance RGBE. stb_image is not used, as it hangs on such a file when that is cut short.
#pragma once

#include "io/pictures/stored_picture.h"

namespace twinlight {

/// Three floats a pixel.
StoredPicture read_hdr(ByteSpan bytes);
/// From its header alone.
glm::ivec2 hdr_size(ByteSpan bytes);

}  // namespace twinlight
