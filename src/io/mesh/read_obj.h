// Wavefront OBJ, with its MTL libraries.
#pragma once

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight {

/// Throws FileError.
Scene read_obj(const std::filesystem::path& path, const Warn& warn);

}  // namespace twinlight
