// Joining scenes.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// Moves the meshes of `part`, with their materials and textures, to the end of those of `whole`. The objects
/// stay in `part`, and now name meshes of `whole`. Throws FileError if an array outgrows 32-bit indices.
void move_meshes(Scene& part, Scene& whole);

}  // namespace twinlight
