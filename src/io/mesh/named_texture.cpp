#include "io/mesh/named_texture.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/decode_image.h"
#include "io/mesh/words.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;

// Of several that differ only in case, the first by name.
fs::path entry_of(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  fs::path found;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
    if (equal_but_for_case(entry.path().filename().native(), name.native()) &&
        (found.empty() || entry.path() < found))
      found = entry.path();
  return found;
}

}  // namespace

fs::path find_named_file(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const fs::path parts = fs::path(name).relative_path();
  for (auto first = parts.begin(); first != parts.end(); ++first) {
    fs::path path = folder.empty() ? "." : folder;
    for (auto part = first; part != parts.end() && !path.empty(); ++part) path = entry_of(path, *part);
    if (std::error_code error; fs::is_regular_file(path, error)) return path;
  }
  return {};
}

TextureSlot add_named_texture(Scene& scene, const fs::path& folder, const std::string& name,
                              const Warn& warn) try {
  const fs::path path = find_named_file(folder, name);
  if (path.empty()) throw FileError("not found");
  scene.linked_files.push_back(path);
  scene.images.push_back(decode_image(read_file(path).span()));
  scene.textures.push_back({.image = u32(scene.images.size() - 1)});
  return {.texture = u32(scene.textures.size() - 1)};
} catch (const FileError& error) {
  warn(fmt::format("{}: {}; drawing without this texture", in_quotes(name), error.what()));
  return {};
}

}  // namespace twinlight
