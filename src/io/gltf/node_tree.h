// Where glTF's nodes are in the world.
#pragma once

#include "io/gltf/document.h"

namespace twinlight::gltf {

struct Node {
  Json json;
  DMat4 to_world = DMat4(1);
  bool is_placed = false;  // in the default scene
};

/// All nodes, in the file's order. A cycle, or a node with two parents, is an error.
std::vector<Node> read_node_tree(const Document& document);

/// The rotation is a quaternion, with w last. It need not have unit length.
DMat4 compose(DVec3 translation, DVec4 rotation, DVec3 scale);

}  // namespace twinlight::gltf
