// From a batch's inputs to its assets.
#pragma once

#include <span>
#include <vector>

#include "core/error.h"
#include "dataset/assets/asset.h"

namespace twinlight::dataset {

/// Each input is a file, a folder to search, or @ and a list. A search leaves out hidden entries and other
/// datasets. Only a CSV list gives names. Throws FileError.
std::vector<Asset> find_assets(std::span<const std::string> inputs, const Warn& warn);

}  // namespace twinlight::dataset
