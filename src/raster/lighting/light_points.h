// The points from which an area light's shadows are drawn.
#pragma once

#include "raster/lighting/area_light_shape.h"
#include "raster/lighting/shadow_views.h"

namespace twinlight {

/// About `count` of them, spread evenly, just outside the triangles that the light stands for.
std::vector<Beam> beams_of(const AreaLight& light, int count);

}  // namespace twinlight
