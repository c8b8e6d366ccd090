// The lights of TRELLIS's Blender script (Xiang et al. 2024), in our units and with +Y up. Its third lamp
// points away from the asset.
#pragma once

#include "scene/environment.h"
#include "scene/light.h"

namespace twinlight::dataset {

Light trellis_key_light();

/// Blender's grey world, and the square lamp overhead as the origin sees it. As a mesh that would be in the
/// pictures, and it is too far away for parallax to matter.
Environment trellis_environment();

}  // namespace twinlight::dataset
