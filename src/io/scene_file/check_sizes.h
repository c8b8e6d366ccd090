// Grids within groups, and files within files, multiply.
#pragma once

#include "io/scene_file/value.h"

namespace twinlight::scene_file {

/// Counts what a file and its includes place and read, before anything is built. A model counts as one object
/// here. Past a limit, it notes a fault and gives false.
bool check_sizes(const std::vector<Value>& files);

}  // namespace twinlight::scene_file
