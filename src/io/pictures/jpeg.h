// JPEG, through libjpeg-turbo.
#pragma once

#include "io/files.h"
#include "io/pictures/integer_rows.h"
#include "scene/scene.h"

namespace twinlight {

inline bool is_jpeg(ByteSpan bytes) { return as_text(bytes).starts_with("\xff\xd8"); }

Image read_jpeg(ByteSpan bytes);
/// From its header alone.
glm::ivec2 jpeg_size(ByteSpan bytes);

/// For sRGB colour. Alpha is laid over white, in linear light.
void write_jpeg(ByteSink& file, const IntegerRows& rows);

}  // namespace twinlight
