// The materials of an OBJ file, from its MTL libraries. docs/formats.md tells how they become glTF's.
#pragma once

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight::obj {

/// Adds a material for each name. What no library defines, or has no name, is plain.
void add_materials(Scene& scene, const std::vector<std::string>& names,
                   const std::vector<std::string>& library_lines, const std::filesystem::path& model,
                   const Warn& warn);

}  // namespace twinlight::obj
