// Grids within groups, and files within files, multiply.
#pragma once

#include <map>
#include <optional>

#include "io/scene_file/value.h"

namespace twinlight::scene_file {

/// How often each model is placed, by its identity_of().
using Placements = std::map<std::filesystem::path, double>;

/// Counts what a file and its includes place and read, before anything is built. A model counts as one object
/// here. Past a limit, it notes a fault and gives nothing.
std::optional<Placements> check_sizes(const std::vector<Value>& files);

}  // namespace twinlight::scene_file
