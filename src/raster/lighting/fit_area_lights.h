// A few polygons that stand for any number of emitters.
#pragma once

#include "raster/lighting/area_light.h"
#include "raster/lighting/emitters.h"

namespace twinlight {

inline constexpr size_t kMostAreaLights = 32;

/// They have the emitters' power. A flat convex panel of one colour becomes exactly itself.
std::vector<AreaLight> fit_area_lights(std::vector<Emitter> emitters);

/// Radiance times area, as one number.
float power_of(const AreaLight& light);

/// About `count` points spread evenly over a light, just in front of what it stands for.
std::vector<Vec3> points_on(const AreaLight& light, int count);

}  // namespace twinlight
