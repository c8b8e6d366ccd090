// An exposure for a model whose lights come in physical units, and so may be of any strength.
#pragma once

#include "render/renderer.h"
#include "render/shot.h"

namespace twinlight {

/// In stops, for premultiplied float RGBA: 0, or a negative multiple of a half if much of it would burn out.
float exposure_for(const Pixels& color);

/// If the shot needs metering, gives it the exposure_for() a small preview. Its scene must be loaded.
void settle_exposure(Renderer& renderer, Shot& shot);

}  // namespace twinlight
