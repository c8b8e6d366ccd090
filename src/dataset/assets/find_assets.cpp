#include "dataset/assets/find_assets.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "dataset/assets/read_list.h"
#include "dataset/store/record.h"
#include "io/files.h"
#include "io/read_model.h"
#include "io/scene_file/read_scene_file.h"

namespace twinlight::dataset {
namespace {

namespace fs = std::filesystem;

// They are listed so that the report says why they are missing.
bool is_foreign_model(const fs::path& path) {
  constexpr std::string_view kEndings[] = {".blend", ".usd", ".usda", ".usdc", ".usdz", ".abc"};
  return std::ranges::count(kEndings, ending_of(path)) > 0;
}

// Links are followed, and `seen` keeps them from leading in a circle.
void search(const fs::path& folder, std::set<fs::path>& seen, std::vector<Asset>& found, const Warn& warn) {
  std::error_code error;
  if (!seen.insert(fs::canonical(folder, error)).second) return;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) warn(fmt::format("{}: {}", folder.string(), error.message()));
  std::ranges::sort(entries);
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().native().starts_with('.')) continue;
    if (entry.is_directory(error)) {
      if (!is_dataset(entry)) search(entry, seen, found, warn);
    } else if (is_model_file(entry) || is_foreign_model(entry)) {
      found.push_back({entry});
    }
  }
}

void add(Asset asset, std::vector<Asset>& found, const Warn& warn) {
  std::error_code ignored;
  if (!asset.name.empty() || !fs::is_directory(asset.input, ignored)) {
    found.push_back(std::move(asset));
    return;
  }
  std::set<fs::path> seen;
  const size_t before = found.size();
  search(asset.input, seen, found, warn);
  if (found.size() == before) warn(asset.input.string() + ": there is no model in this folder");
}

}  // namespace

std::vector<Asset> find_assets(std::span<const std::string> inputs, const Warn& warn) {
  std::vector<Asset> found;
  for (const std::string& input : inputs) {
    std::error_code error;
    const bool exists = fs::exists(input, error);
    if (input.starts_with('@') && !exists) {
      for (Asset& asset : read_list(input.substr(1), warn)) add(std::move(asset), found, warn);
      continue;
    }
    if (const std::string ending = ending_of(input); ending == ".txt" || ending == ".csv")
      throw UsageError(fmt::format("{0}: a list is given with an @ in front: @{0}", input));
    // A missing model is one failed asset, but a mistyped folder would hide any number of them.
    if (!exists && !is_model_file(input) && !is_scene_file(input))
      throw FileError(input + ": there is no such file or folder");
    add({input}, found, warn);
  }
  if (found.empty()) throw FileError("the inputs hold no model");
  return found;
}

}  // namespace twinlight::dataset
