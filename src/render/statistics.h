// What a frame cost.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/portable.h"

namespace twinlight {

struct FrameStatistics {
  /// Of clusters, trees and light tables, which the first frame that needs them builds. Not among the stages.
  double build_ms = 0;
  /// By the device's clock. Empty unless stages are being timed.
  std::vector<std::pair<std::string, double>> stages_ms;
  u64 rays = 0;
  /// That every pixel has: fewer than asked for if the time limit struck, or the frame was stopped.
  u32 samples = 0;
  u32 most_samples = 0;   // that any pixel has; it differs only after a stop
  size_t peak_bytes = 0;  // of device memory, since the renderer was made
};

}  // namespace twinlight
