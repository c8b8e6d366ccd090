// glTF's tree of nodes.
#pragma once

#include "io/gltf/document.h"
#include "scene/rig.h"

namespace twinlight::gltf {

struct FileNode {
  Json json;
  u32 in_rig = kNone;
  bool is_placed = false;  // in the default scene
};

/// All nodes, in the file's order. It adds them to the rig. A cycle, or a node with two parents, is an error.
std::vector<FileNode> read_node_tree(const Document& document, Rig& rig);

/// One that holds the node as its translation, rotation and scale say.
Motion motion_at_rest(const FileNode& node);

}  // namespace twinlight::gltf
