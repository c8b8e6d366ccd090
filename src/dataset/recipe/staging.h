// An asset, set up as a dataset shows it: posed, upright, centred and of one size.
#pragma once

#include "core/error.h"
#include "dataset/recipe/recipe.h"

namespace twinlight::dataset {

/// What was done to an asset. A point of it, turned so that +Z is up, lies at point * scale + offset.
struct Staging {
  double side;  // of the cube that holds it
  double scale;
  DVec3 offset;
  std::string environment_name;  // if that was chosen from a folder
};

struct StagedAsset {
  std::shared_ptr<Scene> scene;  // with +Y up, as the renderer has it
  Staging staging;
};

/// The asset's own lights are dropped. It has an environment only if that is chosen for each asset; see
/// shared_environment(). Throws FileError, or UsageError if it lacks a variant or a clip.
StagedAsset stage_asset(const std::filesystem::path& input, std::string_view name, const Recipe& recipe,
                        const Warn& warn);

/// The one that all assets have, if so. Throws FileError.
std::optional<Environment> shared_environment(const Recipe& recipe);

}  // namespace twinlight::dataset
