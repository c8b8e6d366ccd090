// The bytes that a glTF URI stands for.
#pragma once

#include "io/files.h"
#include "io/reach.h"

namespace twinlight::gltf {

inline bool is_data_uri(std::string_view uri) { return uri.starts_with("data:"); }

// Both throw FileError, which does not repeat the URI.
Bytes read_data_uri(std::string_view uri);
/// The file that another URI names, or else the one that find_named_file() takes it to mean.
std::filesystem::path file_of_uri(std::string_view uri, const std::filesystem::path& folder,
                                  const Reach& reach);

/// The same, or else where the file may yet appear. It may be out of reach, and is not for reading.
std::filesystem::path path_of_uri(std::string_view uri, const std::filesystem::path& folder,
                                  const Reach& reach);

/// For messages.
std::string describe_uri(std::string_view uri);

}  // namespace twinlight::gltf
