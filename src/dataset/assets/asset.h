// One input of a batch.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/portable.h"

namespace twinlight::dataset {

struct Asset {
  std::filesystem::path input;  // as it was given, or found
  std::string name;             // of its folder; empty until one is chosen
  std::string origin;           // the list and the line that gave it a name, for messages
};

/// What a file held when it was rendered.
struct Source {
  std::string path;  // absolute
  u64 bytes = 0;
  i64 modified_ns = 0;
  u64 checksum = 0;

  /// Throws FileError.
  static Source of(const std::filesystem::path& file);

  /// The same, with the file's present path and time, or nothing if the file holds something else. It is read
  /// only if it has moved or been touched. A file that is gone has not changed.
  std::optional<Source> as_found_in(const std::filesystem::path& file) const;

  bool operator==(const Source&) const = default;
};

/// Absolute, and as JSON holds it.
std::string full_path_of(const std::filesystem::path& path);

/// Bytes that are not UTF-8 become the replacement character.
std::string as_utf8(const std::string& text);

}  // namespace twinlight::dataset
