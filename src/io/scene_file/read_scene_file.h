// The TOML scene file: see docs/scene-files.md.
#pragma once

#include <filesystem>

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight {

/// The scene, not yet validated. Errors start with file:line:column, and warnings with a model's name.
Scene read_scene_file(const std::filesystem::path& path, const Warn& warn);

}  // namespace twinlight
