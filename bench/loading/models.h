// Large files to load.
#pragma once

#include <filesystem>
#include <vector>

namespace twinlight::bench {

/// A torus of a million triangles in each format, and gives their paths.
std::vector<std::filesystem::path> write_models(const std::filesystem::path& folder);

}  // namespace twinlight::bench
