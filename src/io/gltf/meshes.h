// glTF meshes into the scene's flat arrays.
#pragma once

#include "io/gltf/document.h"
#include "io/gltf/materials.h"
#include "scene/scene.h"

namespace twinlight::gltf {

/// Decodes on all cores, and stores what primitives share only once. `uv_sets` has an entry per material.
/// Touches only the scene's meshes, vertices and indices.
void read_meshes(const Document& document, std::span<const Json> meshes, std::span<const UvSets> uv_sets,
                 Scene& scene);

}  // namespace twinlight::gltf
