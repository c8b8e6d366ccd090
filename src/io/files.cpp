#include "io/files.h"

#include <fmt/format.h>

#include <fstream>

namespace twinlight {

Bytes read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  if (error) throw FileError(error.message());
  if (is_directory(status)) throw FileError("is a folder, not a file");
  if (!is_regular_file(status)) throw FileError("is not a regular file");
  std::ifstream stream(path, std::ios::binary | std::ios::ate);
  const std::streamsize size = stream.tellg();
  if (size < 0) throw FileError(std::generic_category().message(errno));
  if (size == 0) throw FileError("the file is empty");
  Bytes bytes(size);
  if (!stream.seekg(0).read(reinterpret_cast<char*>(bytes.data()), size))
    throw FileError("could not be read to its end");
  return bytes;
}

// If it fails, so will the loading, with a better message.
std::filesystem::path identity_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path canonical = std::filesystem::canonical(path, error);
  return error ? path : canonical;
}

std::string lower_case(std::string text) {
  for (char& c : text) c = lower_case(c);
  return text;
}

std::string ending_of(const std::filesystem::path& path) { return lower_case(path.extension()); }

std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 200;
  return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace twinlight
