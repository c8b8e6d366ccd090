// Joining scenes.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// Moves the meshes of `part`, with their materials, textures and rig, to the end of those of `whole`. Gives
/// its objects, cameras and lights, which now name meshes and nodes of `whole`. Throws FileError if an array
/// outgrows 32-bit indices.
Contents absorb(Scene part, Scene& whole);

/// A transform within a node, or within the world.
struct Place {
  u32 node = kNone;
  DMat4 transform = DMat4(1);
};

/// Adds copies of the contents of `part`, at that place, to those of `whole`.
void add_at(const Place& place, const Contents& part, Contents& whole, std::vector<Node>& nodes);

}  // namespace twinlight
