// A few polygons and balls that stand for any number of emitters.
#pragma once

#include "raster/lighting/area_light_shape.h"
#include "raster/lighting/emitters.h"

namespace twinlight {

/// They have the emitters' power. A flat convex panel of one colour becomes exactly itself.
std::vector<AreaLight> fit_area_lights(std::vector<GlowingTriangle> emitters);

}  // namespace twinlight
