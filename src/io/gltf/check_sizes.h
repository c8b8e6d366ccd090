// A few bytes of JSON can name one buffer any number of times.
#pragma once

#include "io/gltf/node_tree.h"

namespace twinlight::gltf {

/// Adds up what the placed nodes and the chosen animations ask for, before any of it is decoded. Throws
/// FileError past a limit.
void check_sizes(const Document& document, std::span<const FileNode> nodes, std::span<const u32> animations);

}  // namespace twinlight::gltf
