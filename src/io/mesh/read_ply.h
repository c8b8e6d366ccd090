// PLY, as text or binary.
#pragma once

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight {

/// One object, of faces and edges, or of points if it has neither. Throws FileError.
Scene read_ply(const std::filesystem::path& path, const Warn& warn);

}  // namespace twinlight
