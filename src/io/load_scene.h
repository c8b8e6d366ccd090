// From a model or a scene file to a Scene that is ready to render.
#pragma once

#include <filesystem>

#include "io/input.h"
#include "io/read_cache.h"
#include "io/selection.h"

namespace twinlight {

/// The result has passed validate(), and stands at time 0. Throws FileError, or UsageError if the input does
/// not offer what is selected. `warn` is called on the calling thread.
Input load_input(const std::filesystem::path& path, const Warn& warn, const Selection& selection = {},
                 Faults faults = Faults::first, ReadCache* cache = nullptr);
Scene load_scene(const std::filesystem::path& path, const Warn& warn, const Selection& selection = {});

}  // namespace twinlight
