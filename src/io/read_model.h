// A model in any format.
#pragma once

#include "io/input.h"
#include "io/selection.h"

namespace twinlight {

/// By its ending, in any letter case. The scene is valid, but not yet posed. Errors and warnings name the
/// file.
Input read_model(const std::filesystem::path& path, const Selection& selection, const Warn& warn);

/// A model lights itself if it has punctual lights, or both a camera and glowing lamps.
Input model_input(Scene model);

}  // namespace twinlight
