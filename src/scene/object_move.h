// A new place for an object of a loaded scene.
#pragma once

#include "core/math.h"

namespace twinlight {

struct ObjectMove {
  u32 object;      // its place in Scene::objects
  DMat4 to_world;  // replaces Object::to_world
};

}  // namespace twinlight
