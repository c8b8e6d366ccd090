// glTF's animations.
#pragma once

#include <map>

#include "io/gltf/node_tree.h"

namespace twinlight::gltf {

/// The weights of morph targets, by the rig's node.
using WeightCurves = std::map<u32, Curve>;

/// Adds the motions of these animations to the rig. Where two drive the same thing, the later counts.
WeightCurves read_animations(const Document& document, std::span<const u32> chosen,
                             std::span<const FileNode> nodes, Rig& rig);

}  // namespace twinlight::gltf
