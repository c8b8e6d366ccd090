// One device of a cluster, which renders the lots that it is sent.
#pragma once

#include "dataset/station.h"

namespace twinlight::dataset {

/// Ends only by throwing: FileError when the link closes, or what a Station throws.
[[noreturn]] void serve_at_post(int socket, const std::filesystem::path& folder, const BatchOptions& options,
                                const Settings& settings, const WorkerCommand& command);

}  // namespace twinlight::dataset
