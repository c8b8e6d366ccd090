// Telling bytes apart. Datasets store these values, so they must never change.
#pragma once

#include <isa-l/crc64.h>

#include <map>

#include "io/files.h"

namespace twinlight::dataset {

inline u64 checksum_of(ByteSpan bytes, u64 so_far = 0) {
  return crc64_ecma_refl(so_far, bytes.data(), bytes.size());
}

inline u64 checksum_of(const std::map<std::string, std::string>& summary) {
  u64 sum = 0;
  for (const auto& [name, value] : summary) sum = checksum_of(as_bytes(value + "\n"), sum);
  return sum;
}

/// Throws FileError.
inline u64 checksum_of_file(const std::filesystem::path& path) {
  return naming_file(path, [&] { return checksum_of(read_file(path).span()); });
}

}  // namespace twinlight::dataset
