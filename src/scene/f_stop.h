// A lens's opening as photographers give it.
#pragma once

#include "scene/camera.h"

namespace twinlight {

/// Lens::aperture, in metres, of a full-frame camera: its picture is 24 mm high. Not for an orthographic one.
inline double aperture_at(double f_stop, const Projection& projection, int picture_height = 1) {
  constexpr double kSensorHeight = 0.024;
  return intrinsics_of(projection, 1, picture_height).fy / picture_height * kSensorHeight / f_stop;
}

}  // namespace twinlight
