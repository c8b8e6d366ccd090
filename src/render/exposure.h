// An exposure for a model whose lights come in physical units, and so may be of any strength.
#pragma once

#include "core/math.h"
#include "core/pixels.h"

namespace twinlight {

struct Metering {
  float stops = 0;          // 0, or a negative multiple of a half if much of the picture would burn out
  float level = kInfinity;  // the luminance that most of what is seen stays below, before exposure
};

/// Of premultiplied float RGBA.
Metering meter(const Pixels& color);

}  // namespace twinlight
