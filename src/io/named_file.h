// Files that a model names by a path, as its author's machine had it.
#pragma once

#include <filesystem>
#include <string>

#include "io/reach.h"

namespace twinlight {

/// Backslashes and letter case do not matter. Failing the whole name, ever shorter ends of it are tried
/// within `folder`, and then the file's own name in the usual folders of textures. An absolute name gets
/// those first. Empty if there is none. The file that is named in full may be out of reach, which the caller
/// must check.
std::filesystem::path find_named_file(const std::filesystem::path& folder, std::string name,
                                      const Reach& reach);

}  // namespace twinlight
