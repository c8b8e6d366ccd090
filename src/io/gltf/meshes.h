// glTF meshes into the scene's flat arrays.
#pragma once

#include "io/gltf/materials.h"
#include "io/gltf/nodes.h"

namespace twinlight::gltf {

/// Decodes on all cores, and stores what primitives share only once. `uv_sets` has an entry per material.
/// Touches only the scene's meshes, vertices, indices and deformers.
void read_meshes(const Document& document, std::span<const MeshUse> meshes, std::span<const UvSets> uv_sets,
                 Scene& scene);

}  // namespace twinlight::gltf
