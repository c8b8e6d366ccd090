// Equirectangular maps of light.
#pragma once

#include <filesystem>

#include "io/read_cache.h"
#include "scene/environment.h"

namespace twinlight {

/// Reads an .hdr or .exr file. Negative and NaN values become 0, and infinity a large finite value. Throws
/// FileError.
Environment read_environment(const std::filesystem::path& path, ReadCache* cache = nullptr);

/// The same radiance from all directions, within the same limits.
Environment uniform_environment(Vec3 radiance);

}  // namespace twinlight
