// OpenEXR.
#pragma once

#include "io/byte_sink.h"
#include "io/pictures/stored_picture.h"

namespace twinlight {

/// Gives RGB or RGBA, or the file's only channel, as floats; a single channel of integers stays uint32.
StoredPicture read_exr(ByteSpan bytes);
/// From its header alone.
glm::ivec2 exr_size(ByteSpan bytes);

/// Lossless. Three or four channels are named R, G, B and A.
void write_exr(ByteSink& file, const Pixels& pixels, const char* single_channel_name);

}  // namespace twinlight
