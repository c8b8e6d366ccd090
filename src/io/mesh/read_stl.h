// STL, as text or binary.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// Each solid is an object. Throws FileError.
Scene read_stl(const std::filesystem::path& path);

}  // namespace twinlight
