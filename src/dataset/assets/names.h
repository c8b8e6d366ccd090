// A folder's name for each asset.
#pragma once

#include <vector>

#include "dataset/store/report.h"

namespace twinlight::dataset {

/// Gives the assets in the order of their names, and each once. Every shard gets the same answer. An asset
/// keeps the name under which it was rendered before. Throws FileError if a given name cannot be used.
std::vector<Asset> name_assets(std::vector<Asset> assets, const Outcomes& reported, bool is_for_tar);

}  // namespace twinlight::dataset
