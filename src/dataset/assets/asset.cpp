#include "dataset/assets/asset.h"

#include <sys/stat.h>

#include <nlohmann/json.hpp>

#include "dataset/checksum.h"

namespace twinlight::dataset {
namespace {

// Without its checksum. An absent file has no path.
Source glance_at(const std::filesystem::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) return {};
  return {full_path_of(file), u64(status.st_size),
          status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

}  // namespace

Source Source::of(const std::filesystem::path& file) {
  Source source = glance_at(file);
  source.checksum = checksum_of_file(file);
  return source;
}

std::optional<Source> Source::as_found_in(const std::filesystem::path& file) const try {
  Source now = glance_at(file);
  if (now.path.empty()) return full_path_of(file) == path ? std::optional(*this) : std::nullopt;
  now.checksum = checksum;
  if (now == *this || (now.bytes == bytes && checksum_of_file(file) == checksum)) return now;
  return std::nullopt;
} catch (const FileError&) {
  return std::nullopt;
}

std::string full_path_of(const std::filesystem::path& path) {
  return as_utf8(absolute(path).lexically_normal());
}

std::string as_utf8(const std::string& text) {
  using Json = nlohmann::ordered_json;
  if (std::ranges::all_of(text, [](char c) { return u8(c) < 128; })) return text;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace twinlight::dataset
