#include "io/reach.h"

#include <algorithm>
#include <cstdlib>

#include "io/files.h"

namespace twinlight {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFoldersBeside[] = {"tex", "maps", "images"};
// Projects keep these beside the folder that holds their folders of models too.
bool is_for_textures(const std::string& folder) {
  return folder.starts_with("texture") || folder == "sourceimages" || folder == "materials";
}

constexpr std::string_view kEndingsBeside[] = {".png", ".jpg", ".jpeg", ".webp", ".tga",
                                               ".bmp", ".hdr", ".exr",  ".ktx2", ".mtl"};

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
  above_ = {roots_[0].parent_path(), roots_[1].parent_path()};
  if (const char* root = std::getenv("TWINLIGHT_ASSET_ROOT")) roots_.push_back(fs::canonical(root, error));
}

bool Reach::has(const fs::path& file) const {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return false;
  const fs::path real = fs::canonical(file, error);
  const auto is_beside = [&](const fs::path& above) {
    const std::string folder = lower_case(first_step(above, real.parent_path()));
    return std::ranges::count(kFoldersBeside, folder) > 0 || is_for_textures(folder) ||
           is_for_textures(lower_case(first_step(above.parent_path(), real.parent_path())));
  };
  return std::ranges::any_of(roots_, [&](const fs::path& root) { return !first_step(root, real).empty(); }) ||
         (std::ranges::count(kEndingsBeside, ending_of(real)) > 0 && std::ranges::any_of(above_, is_beside));
}

void Reach::refuse_if_beyond(const fs::path& file) const {
  if (std::error_code error; fs::is_regular_file(file, error) && !has(file)) throw FileError(kBeyond);
}

}  // namespace twinlight
