// glTF materials and their extensions.
#pragma once

#include <array>

#include "io/gltf/document.h"
#include "scene/scene.h"

namespace twinlight::gltf {

/// The n of the TEXCOORD_n that each of a primitive's two UV sets holds.
using UvSets = std::array<u64, 2>;
inline constexpr UvSets kFirstUvSets = {0, 1};

/// Reads all materials, so that they keep their numbers. Their slots name the file's own textures, until
/// read_textures() renumbers them. Gives the UV sets that each material needs.
std::vector<UvSets> read_materials(const Document& document, Scene& scene, const Warn& warn);

/// Once the textures are read, turns the glossiness in those of KHR_materials_pbrSpecularGlossiness into
/// roughness.
void bake_glossiness(const Document& document, Scene& scene);

}  // namespace twinlight::gltf
