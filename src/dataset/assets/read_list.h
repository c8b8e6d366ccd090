// Lists of assets: a path on each line, or a CSV file with their paths and names.
#pragma once

#include <vector>

#include "core/error.h"
#include "dataset/assets/asset.h"

namespace twinlight::dataset {

/// Relative paths start at the list's folder, unless they are found only from the working one. Throws
/// FileError.
std::vector<Asset> read_list(const std::filesystem::path& list, const Warn& warn);

}  // namespace twinlight::dataset
