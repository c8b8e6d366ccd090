// The bytes that a glTF URI stands for.
#pragma once

#include "io/files.h"

namespace twinlight::gltf {

/// Takes a data URI, or the path of a local file, relative to the folder. Throws FileError, which does not
/// repeat the URI.
Bytes read_uri(std::string_view uri, const std::filesystem::path& folder);

/// Where a URI that is not a data URI points, or else the file that find_named_file() takes it to mean.
std::filesystem::path path_of_uri(std::string_view uri, const std::filesystem::path& folder);

/// For messages.
std::string describe_uri(std::string_view uri);

}  // namespace twinlight::gltf
