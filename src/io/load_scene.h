// From a model or a scene file to a valid Scene.
#pragma once

#include <filesystem>

#include "io/input.h"

namespace twinlight {

/// Reads a scene file or a model, by its ending in any letter case. The result has passed
/// validate(). Throws FileError. `warn` is called on the calling thread.
Input load_input(const std::filesystem::path& path, const Warn& warn, Faults faults = Faults::first);
Scene load_scene(const std::filesystem::path& path, const Warn& warn);

/// A model lights itself if it has punctual lights, or both a camera and emitters.
Input model_input(Scene model);

/// Whether the path names a scene file (.toml), as opposed to a bare model.
bool is_scene_file(const std::filesystem::path& path);

}  // namespace twinlight
