// An exposure for a model whose lights come in physical units, and so may be of any strength.
#pragma once

#include "render/renderer.h"
#include "render/shot.h"

namespace twinlight {

struct Metering {
  float stops = 0;       // 0, or a negative multiple of a half if much of the picture would burn out
  bool is_dark = false;  // most of what is seen is nearly black
};

/// Of premultiplied float RGBA.
Metering meter(const Pixels& color);

/// If the shot needs it, meters a small preview and sets the shot's exposure. Its scene must be loaded.
Metering settle_exposure(Renderer& renderer, Shot& shot);

}  // namespace twinlight
