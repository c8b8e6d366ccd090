// Files that a model names by a path, as its author's machine had it.
#pragma once

#include <filesystem>
#include <string>

#include "io/reach.h"

namespace twinlight {

/// Backslashes and letter case do not matter. Failing the whole name, ever shorter ends of it are tried
/// within `folder`, which is all that an absolute name gets, and at last the file's own name in a folder
/// "textures" there or beside it. Empty if there is none within reach.
std::filesystem::path find_named_file(const std::filesystem::path& folder, std::string name,
                                      const Reach& reach);

}  // namespace twinlight
