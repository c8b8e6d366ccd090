// All that decides what is written for an asset, with the layout's defaults filled in.
#pragma once

#include <map>

#include "dataset/options.h"
#include "scene/scene.h"

namespace twinlight::dataset {

/// A camera in a dataset's world, which has +Z up.
struct DatasetView {
  DMat4 to_world;
  Intrinsics lens;
};

struct Recipe {
  /// Throws UsageError, or FileError for a file that the options name.
  Recipe(const BatchOptions& options, const Settings& given);

  bool is_trellis() const { return layout == Layout::trellis || layout == Layout::trellis_cond; }
  bool has_mesh() const { return layout != Layout::trellis_cond; }
  Size size() const { return {settings.request.width, settings.request.height}; }
  /// For an asset's own random choices, which follow from the seed and its name alone.
  u32 key_of(std::string_view asset_name) const;

  /// As the names and values of options. Two recipes with the same summary give the same files.
  std::map<std::string, std::string> summary() const;

  Layout layout;
  Settings settings;
  std::vector<PassFile> passes;  // each with an ending, and with 8-bit colour as Pass::display
  u32 assets_per_tar;

  u32 view_count = 0;
  std::vector<DatasetView> given_views;  // if there are any, the next four have no effect
  CameraPattern pattern = CameraPattern::trellis;
  Elevations elevations;
  Intrinsics lens;
  std::optional<double> radius;  // without one, each view draws a distance and has the lens to match

  /// Each asset gets one. With none, it gets TRELLIS's lights.
  std::vector<EnvironmentChoice> environments;
};

/// The radius of the sphere around a cube of side 1.
inline constexpr double kCubeRadius = 0.8660254037844386;

}  // namespace twinlight::dataset
