// A model in any format.
#pragma once

#include "io/input.h"
#include "io/read_cache.h"
#include "io/selection.h"

namespace twinlight {

/// By its ending, in any letter case. The scene is valid and has its tangents, but is not yet posed. Errors
/// and warnings name the file.
Input read_model(const std::filesystem::path& path, const Selection& selection, const Warn& warn,
                 ReadCache* cache);

/// By its ending.
bool is_model_file(const std::filesystem::path& path);

/// A model lights itself if it has punctual lights, or both a camera and glowing lamps.
Input model_input(Scene model);

}  // namespace twinlight
