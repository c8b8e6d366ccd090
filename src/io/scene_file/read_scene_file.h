// The TOML scene file: see docs/scene-files.md.
#pragma once

#include <filesystem>

#include "io/input.h"

namespace twinlight {

/// The scene, not yet validated. Errors start with file:line:column, and warnings with a model's name.
/// With Faults::all, a file that is valid TOML of a known version throws SceneFileFaults.
Input read_scene_file(const std::filesystem::path& path, const Warn& warn, Faults faults);

}  // namespace twinlight
