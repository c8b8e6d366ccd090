// Where each layout keeps an asset's files, within the asset's folder.
#pragma once

#include "dataset/recipe/recipe.h"

namespace twinlight::dataset {

inline constexpr const char* kMeshName = "mesh.ply";

std::string picture_name(const Recipe& recipe, u32 view, const PassFile& file);

/// In the order in which they are written, after everything else.
std::vector<std::string> transforms_names(Layout layout);
/// The one that has this view.
std::string transforms_name(const Recipe& recipe, u32 view);
/// An asset is done if it has this file.
inline std::string last_file_of(Layout layout) { return transforms_names(layout).back(); }

/// The depths that black and white stand for, if the file is one of TRELLIS's depth PNGs.
std::optional<DVec2> depth_range_of(const Recipe& recipe, const DatasetView& view, const PassFile& file);

}  // namespace twinlight::dataset
