// From a rig to the objects, cameras, lights and vertices of one moment.
#pragma once

#include "scene/changes.h"

namespace twinlight {

/// Each node's place in the world, with the local transforms as they stand.
std::vector<DMat4> node_transforms(std::span<const Node> nodes);

/// Gives a scene without objects, cameras and lights those of its rig, as its nodes stand.
void place_contents(Scene& scene);

/// Moves a valid scene to this time, and it stays valid.
void pose(Scene& scene, double seconds);

/// The same, and tells what that has changed.
SceneChanges repose(Scene& scene, double seconds);

/// Forgets what no time changes. It comes after a pose.
void drop_still_parts(Rig& rig);

/// The time of the last key, or 0 if nothing moves.
double duration_of(const Rig& rig);

}  // namespace twinlight
