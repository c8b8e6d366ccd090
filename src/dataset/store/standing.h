// What earlier runs have made of an asset.
#pragma once

#include "dataset/store/report.h"
#include "dataset/store/store.h"

namespace twinlight::dataset {

/// Nothing if it is still to be rendered. `reported` is its newest line, or null.
std::optional<Outcome> standing_of(const Asset& asset, size_t group, const Store& store,
                                   const Outcome* reported);

}  // namespace twinlight::dataset
