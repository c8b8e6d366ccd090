// What is drawn over the picture, with Dear ImGui.
#pragma once

#include "viewer/window/viewer.h"

namespace twinlight::viewer {

/// The choices.
void show_panel(Viewer& viewer);
/// The times.
void show_overlay(const Viewer& viewer);
/// Faults, warnings, answers and the list of keys.
void show_messages(const Viewer& viewer);

}  // namespace twinlight::viewer
