// The usual PNG textures, read several times as fast as stb_image reads them.
#pragma once

#include <optional>

#include "io/files.h"
#include "scene/scene.h"

namespace twinlight {

/// Nothing unless the bytes are a sound PNG of 8-bit RGB or RGBA, without interlacing or a colour key.
std::optional<Image> read_plain_png(ByteSpan bytes);

/// For stb, which inflates all the data, whatever size the header gives. Throws FileError.
void check_png_data(ByteSpan bytes, size_t width, size_t height);

}  // namespace twinlight
