// The TOML scene file: see docs/scene-files.md.
#pragma once

#include <filesystem>

#include "io/input.h"
#include "io/read_cache.h"
#include "io/selection.h"

namespace twinlight {

/// Whether the path ends in .toml, as opposed to naming a model.
bool is_scene_file(const std::filesystem::path& path);

/// The scene is valid, but not yet posed. Throws SceneFileFaults, or another FileError for what has no place
/// in the file.
Input read_scene_file(const std::filesystem::path& path, const Selection& selection, const Warn& warn,
                      Faults faults, ReadCache* cache);

}  // namespace twinlight
