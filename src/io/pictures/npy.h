// NumPy's array files, of shape HxW or HxWxC.
#pragma once

#include "core/pixels.h"
#include "io/byte_sink.h"
#include "io/files.h"
#include "io/read_picture.h"

namespace twinlight {

Picture read_npy(ByteSpan bytes);

void write_npy(ByteSink& file, const Pixels& pixels);

}  // namespace twinlight
