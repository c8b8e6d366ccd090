// What the nodes of glTF's default scene hold: objects, cameras and lights.
#pragma once

#include "io/gltf/document.h"
#include "scene/scene.h"

namespace twinlight::gltf {

/// Adds them in the order of the nodes. Gives the meshes that the objects use, by the objects' numbers for
/// them.
std::vector<Json> read_nodes(const Document& document, Scene& scene, const Warn& warn);

}  // namespace twinlight::gltf
