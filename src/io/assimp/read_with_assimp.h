// FBX and COLLADA, which assimp parses.
#pragma once

#include "core/error.h"
#include "io/selection.h"
#include "scene/scene.h"

namespace twinlight {

/// In metres and with +Y up, not yet validated or posed. Throws FileError.
Scene read_with_assimp(const std::filesystem::path& path, const Selection& selection, const Warn& warn);

}  // namespace twinlight
