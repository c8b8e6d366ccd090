// Small renders that tell, before the real one, how a shot will come out. The shot's scene must be loaded.
#pragma once

#include "render/exposure.h"
#include "render/renderer.h"
#include "render/shot.h"

namespace twinlight {

/// The same for every size of one shape, for every seed, and for every number of samples.
Metering meter_preview(Renderer& renderer, const Shot& shot);

/// Focuses a lens that has no focus distance yet, on what is seen nearest to the picture's centre.
void focus(Renderer& renderer, Shot& shot);

/// Warns if nothing is in view, or if the input's own light leaves the colour nearly black. Focuses, and sets
/// the exposure of a shot that needs metering.
void preview(Renderer& renderer, Shot& shot, const Warn& warn);

}  // namespace twinlight
