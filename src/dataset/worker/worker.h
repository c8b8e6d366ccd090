// The process that renders a batch's assets on one device. Whatever an asset does to it, the batch lives on.
#pragma once

#include "dataset/options.h"

namespace twinlight::dataset {

/// Takes orders from kWorkerSocket, and ends the process when that closes. The settings name the device and
/// the threads.
[[noreturn]] void work_for_batch(const BatchOptions& options, const Settings& settings);

}  // namespace twinlight::dataset
