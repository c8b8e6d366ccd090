// The nodes of an FBX or COLLADA file, which assimp copies once for each way to reach them.
#pragma once

#include <vector>

#include "core/portable.h"

namespace twinlight::assimp {

/// The children of each node.
using NodeGraph = std::vector<std::vector<u32>>;

/// Throws FileError if the copies would never end, or be too many or too deep.
void check_node_graph(const NodeGraph& graph);

}  // namespace twinlight::assimp
