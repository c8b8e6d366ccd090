// From a program's words to settings.
#pragma once

#include <twinlight/twinlight.h>

#include "render/settings.h"

namespace twinlight {

/// Each throws UsageError.
Settings settings_from(const Options& options);
/// For a scene that is loaded already. Its own options never start a sequence. Given cameras leave a
/// stand-in, which has their size and lens.
Settings settings_from(const Job& job, const Options& defaults, const Options& of_input);
PassSet passes_named(std::span<const std::string> names);

/// Where warnings go: into an error, to the given listener, or else to stderr.
Warn warner(bool is_strict, Warn given);

/// Throws UsageError for options that the job's cameras would override.
void refuse_beside_cameras(const Job& job);

}  // namespace twinlight
