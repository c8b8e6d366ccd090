// What the nodes of glTF's default scene hold: objects, cameras and lights.
#pragma once

#include "io/gltf/animation.h"
#include "scene/scene.h"

namespace twinlight::gltf {

/// A mesh that is skinned or morphed is read again for each node that has it.
struct MeshUse {
  Json json;
  u32 deformer = kNone;
};

/// Adds them to the rig in the order of the nodes, with deformers that have no vertices yet. Gives the meshes
/// that the objects use, by the objects' numbers for them.
std::vector<MeshUse> read_nodes(const Document& document, std::span<const FileNode> nodes,
                                const WeightCurves& weights, Rig& rig);

}  // namespace twinlight::gltf
