// Which processor renders.
#pragma once

#include <future>

#include "render/renderer.h"
#include "render/settings.h"

namespace twinlight {

/// Throws DeviceError if a GPU that was asked for cannot be used. Choosing the CPU leaves CUDA untouched.
DeviceInfo choose_device(const DeviceChoice& choice);

/// The CPU, then every GPU that can be used.
std::vector<DeviceInfo> usable_devices();

/// Starts the chosen device on another thread, so that a file can load meanwhile.
std::future<Renderer> start_renderer(const Settings& settings);

}  // namespace twinlight
