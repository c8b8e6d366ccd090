// What has become of a batch's assets.
#pragma once

#include "dataset/store/report.h"
#include "dataset/worker/messages.h"

namespace twinlight::dataset {

struct Tally {
  size_t assets = 0;  // of this shard
  size_t done_before = 0, rendered = 0, failed = 0, warned = 0;
  StageSeconds seconds;

  /// For an asset that this run has tried.
  void count(const Outcome& outcome, const StageSeconds& taken = {}) {
    ++(outcome.is_ok() ? rendered : failed);
    warned += outcome.is_ok() && !outcome.warnings.empty();
    seconds.loading += taken.loading;
    seconds.rendering += taken.rendering;
    seconds.writing += taken.writing;
  }
};

}  // namespace twinlight::dataset
