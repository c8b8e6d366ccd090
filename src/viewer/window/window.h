// The viewer's window.
#pragma once

#include "viewer/session.h"

namespace twinlight::viewer {

/// Returns when it is closed. Throws what keeps the first picture from showing, apart from a scene file's
/// faults.
void run_window(const std::filesystem::path& input, const Settings& settings, const Console& console);

}  // namespace twinlight::viewer
