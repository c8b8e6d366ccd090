// transforms.json: reading a user's cameras, and writing an asset's.
#pragma once

#include "dataset/recipe/staging.h"

namespace twinlight::dataset {

struct GivenViews {
  std::vector<DatasetView> views;
  Size size;
};

/// Of any layout. The size is the wanted one, or else the file's, or else the default. Throws FileError.
GivenViews read_transforms(const std::filesystem::path& path, std::optional<Size> wanted, Size otherwise);

struct TextFile {
  std::string name, text;
};

/// The last one is last_file_of() the layout.
std::vector<TextFile> transforms_files(const Recipe& recipe, std::span<const DatasetView> views,
                                       const Staging& staging);

}  // namespace twinlight::dataset
