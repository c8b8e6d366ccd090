// A mesh at a place.
#pragma once

#include <string>

#include "core/math.h"

namespace twinlight {

/// One placed mesh. The id pass numbers objects from 1.
struct Object {
  std::string name;
  u32 mesh = 0;
  DMat4 to_world = DMat4(1);  // affine; it may shear, mirror or flatten
  bool is_light = false;      // the panel of a scene file's light

  /// A scale of 0 is how an object is hidden.
  bool is_hidden() const { return DMat3(to_world) == DMat3(0); }
};

}  // namespace twinlight
