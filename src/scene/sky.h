// Daylight: the sun, and what the air scatters of it.
#pragma once

#include "scene/environment.h"
#include "scene/light.h"

namespace twinlight {

/// With the sun high, white ground reads about 1.
struct Sky {
  double sun_elevation, sun_azimuth;  // in degrees; the azimuth runs from +Z towards +X
  float haze;                         // the optical depth of dust and droplets, straight up
  Vec3 ground_albedo;

  Light sun() const;
  /// Without the sun's own disc.
  Environment map() const;
};

}  // namespace twinlight
