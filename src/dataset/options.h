// What a user may choose about a batch, beside the settings of its pictures.
#pragma once

#include <span>
#include <vector>

#include "render/options.h"

namespace twinlight::dataset {

using twinlight::name_of;

enum class Layout : u8 { trellis, trellis_cond, nerfstudio, nerf };
enum class CameraPattern : u8 { trellis, spiral, ring, random };

/// A pattern, or a transforms.json.
using CameraSource = std::variant<CameraPattern, std::filesystem::path>;

struct PassFile {
  Pass pass;
  std::string ending;  // with its dot; empty leaves it to the layout
};

/// In degrees above the horizon.
struct Elevations {
  double lowest = -90, highest = 90;
};

struct Shard {
  u32 index = 0, count = 1;  // the index is below the count
};

struct BatchOptions {
  Layout layout = Layout::trellis;
  std::optional<u32> views;
  std::vector<PassFile> passes = {{Pass::color}};
  std::optional<CameraSource> cameras;
  std::optional<double> radius;
  std::optional<Elevations> elevations;
  u32 assets_per_tar = 0;  // 0 writes folders

  // These do not change what is written for an asset.
  Shard shard;
  bool contact_sheet = false;
  double timeout_seconds = 120;
  std::optional<double> memory_gigabytes;
};

/// As Option is for Settings.
struct BatchOption {
  std::string_view name, hint, help;
  void (*parse)(BatchOptions& options, std::string_view text);

  std::string flag() const { return "--" + std::string(name); }
};

std::span<const BatchOption> batch_options();

/// Whether an option of pictures has a meaning in a batch.
bool suits_a_batch(std::string_view option_name);

std::string_view name_of(Layout layout);
std::string_view name_of(CameraPattern pattern);

inline constexpr u32 kMaxViews = 100'000;

}  // namespace twinlight::dataset
