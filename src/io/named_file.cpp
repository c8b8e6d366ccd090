#include "io/named_file.h"

#include <algorithm>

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

fs::path file_within(const fs::path& folder, const fs::path& parts) {
  fs::path path = folder.empty() ? "." : folder;
  for (auto part = parts.begin(); part != parts.end() && !path.empty(); ++part) path = entry_of(path, *part);
  std::error_code error;
  return fs::is_regular_file(path, error) ? path : fs::path();
}

}  // namespace

fs::path find_named_file(const fs::path& folder, std::string name, const Reach& reach) {
  constexpr size_t kLongestPath = 4096, kMostSteps = 64;
  std::ranges::replace(name, '\\', '/');
  // Each step may list a folder, for each end of the name.
  if (name.size() > kLongestPath || size_t(std::ranges::count(name, '/')) > kMostSteps) return {};
  const bool is_absolute = name.starts_with('/');
  fs::path as_written = file_within(is_absolute ? "/" : folder, fs::path(name).relative_path());
  // Another file of that name must not silently take the place of one that is out of reach.
  if (!is_absolute && !as_written.empty()) return as_written;
  for (std::string_view rest = name; rest.find('/') != std::string_view::npos;) {
    rest.remove_prefix(rest.find('/') + 1);
    if (fs::path path = file_within(folder, fs::path(rest).relative_path()); reach.has(path)) return path;
  }
  for (const fs::path usual : {"textures", "../textures", "../materials/textures"})
    if (fs::path path = file_within(folder, usual / fs::path(name).filename()); reach.has(path)) return path;
  return as_written;
}

}  // namespace twinlight
