// From the tables of a scene file, and of those that it includes, to a scene.
#pragma once

#include "io/scene_file/models.h"

namespace twinlight::scene_file {

/// The files come in the order in which they count. Faults are noted in them, and leave the scene unusable.
/// Only a file that stands alone gets its environment and settings.
Input build_scene(const std::vector<Value>& files, bool stands_alone, const Selection& selection,
                  const Models::Reader& read, const Warn& warn, ReadCache* cache);

}  // namespace twinlight::scene_file
