#include "io/reach.h"

#include <algorithm>
#include <cstdlib>

#include "io/files.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFoldersBeside[] = {"textures", "texture",      "tex",      "maps",
                                               "images",   "sourceimages", "materials"};

// The first step from the folder to the file, or nothing if that is not below it.
std::string first_step(const fs::path& folder, const fs::path& file) {
  const auto [in_folder, in_file] = std::ranges::mismatch(folder, file);
  return !folder.empty() && in_folder == folder.end() && in_file != file.end() ? in_file->string() : "";
}

}  // namespace

Reach::Reach(const fs::path& model) {
  std::error_code error;
  const fs::path folder = fs::canonical(fs::absolute(model, error).parent_path(), error);
  // In a cache of downloads, the model and its textures are all links into one store.
  roots_ = {folder, fs::canonical(model, error).parent_path()};
  if (const char* root = std::getenv("TWINLIGHT_ASSET_ROOT")) roots_.push_back(fs::canonical(root, error));
  above_ = folder.parent_path();
}

bool Reach::has(const fs::path& file) const {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return false;
  const fs::path real = fs::canonical(file, error);
  const std::string beside = first_step(above_, real.parent_path());
  return std::ranges::count(kFoldersBeside, lower_case(beside)) > 0 ||
         std::ranges::any_of(roots_, [&](const fs::path& root) { return !first_step(root, real).empty(); });
}

void Reach::refuse_if_beyond(const fs::path& file) const {
  if (std::error_code error; fs::is_regular_file(file, error) && !has(file))
    throw FileError(
        "lies outside the model's folder; to allow it, set TWINLIGHT_ASSET_ROOT to a folder above it");
}

}  // namespace twinlight
