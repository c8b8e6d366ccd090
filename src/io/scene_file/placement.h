// Where the things of a scene file stand: their transforms, keyframes and grids.
#pragma once

#include "io/scene_file/value.h"
#include "scene/append.h"

namespace twinlight::scene_file {

/// Of a key that keyframes may set. It is constant if none does.
Curve curve_of(const Value& table, std::string_view key);

/// Gives the node that it drives.
u32 add_motion(Motion motion, Rig& rig);

/// From `translate`, `rotate` and `scale`.
Place place_of(const Value& table, Rig& rig);

/// Adds the part at that place, once or for each cell of the table's grid.
void add_copies(const Value& table, const Place& place, const Contents& part, Contents& whole, Rig& rig);

/// The table's `up`.
DVec3 up_of(const Value& table);

}  // namespace twinlight::scene_file
