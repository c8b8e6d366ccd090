// Textures that a model names by a path, as its author's machine had it.
#pragma once

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight {

/// Backslashes and letter case do not matter. Failing the whole name, ever shorter ends of it are tried
/// within `folder`, which is all that an absolute name gets. Empty if there is none.
std::filesystem::path find_named_file(const std::filesystem::path& folder, std::string name);

/// Adds it to the scene. If it is missing or broken, it warns and returns an empty slot.
TextureSlot add_named_texture(Scene& scene, const std::filesystem::path& folder, const std::string& name,
                              const Warn& warn);

}  // namespace twinlight
