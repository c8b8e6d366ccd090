// glTF textures, samplers and images.
#pragma once

#include "io/gltf/nodes.h"

namespace twinlight::gltf {

/// Decodes, on all cores, the images that the meshes' materials use, and makes the slots name the scene's
/// textures in place of the file's. A slot whose image cannot be read is emptied; the result has a warning
/// for each such image. Touches only the scene's materials, textures and images.
std::vector<std::string> read_textures(const Document& document, std::span<const MeshUse> meshes,
                                       Scene& scene);

}  // namespace twinlight::gltf
