// Which processor renders.
#pragma once

#include <future>

#include "render/renderer.h"
#include "render/shot.h"

namespace twinlight {

/// Throws DeviceError if a GPU that was asked for cannot be used. Choosing the CPU leaves CUDA untouched.
DeviceInfo choose_device(const DeviceChoice& choice);

/// The CPU, then every GPU that can be used.
std::vector<DeviceInfo> usable_devices();

/// Whether the CPU would probably finish the shot before a GPU has started. It is worked out from the shot's
/// sizes and not from a clock, so that a command always takes the same device. `bench --sweep` puts it to the
/// test.
bool is_too_small_for_gpu(const Shot& shot);

/// Calls work(false). If the choice is `auto` and a GPU fails in that, as when the scene is too large for it,
/// this warns and calls work(true), which must take the CPU.
void falling_back_to_cpu(const Settings& settings, const Warn& warn,
                         const std::function<void(bool on_cpu)>& work);

/// Starts the chosen device on another thread, so that a file can load meanwhile. Under `auto` it waits for
/// the shot, unless that is sure to be large.
class StartingRenderer {
 public:
  StartingRenderer(const Settings& settings, const std::filesystem::path& input);

  Renderer for_shot(const Shot& shot);

 private:
  int threads_;
  std::future<Renderer> started_;
};

}  // namespace twinlight
