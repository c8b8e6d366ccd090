// Pages for looking through a dataset in a browser.
#pragma once

#include "dataset/recipe/recipe.h"
#include "dataset/store/report.h"

namespace twinlight::dataset {

/// Throws UsageError if it cannot be made, or if its name is that of someone else's page.
void check_contact_sheet(const std::filesystem::path& folder, Shard shard, const Recipe& recipe);

/// A few views of each asset, after those that failed. Gives the first page. Throws WriteError.
std::filesystem::path write_contact_sheet(const std::filesystem::path& folder, Shard shard,
                                          const Recipe& recipe, std::vector<Outcome> outcomes);

}  // namespace twinlight::dataset
