// Timing a shot on one device.
#pragma once

#include "render/renderer.h"
#include "render/shot.h"

namespace twinlight {

/// The value below which `share` of the values lie, interpolated between ranks. They must not be empty.
double percentile(std::vector<double> values, double share);

struct Timing {
  double upload_ms = 0, build_ms = 0, download_ms = 0;
  int frames = 0;
  double median_ms = 0, p95_ms = 0;                       // by the host's clock, with no stage being timed
  std::vector<std::pair<std::string, double>> stages_ms;  // medians, from frames of their own
  double mrays_per_s = 0;
  u32 samples = 0;
  size_t peak_bytes = 0;
  std::vector<u8> picture;  // the display pass
};

/// Loads the scene, and times so many frames after one more.
double median_frame_ms(Renderer& renderer, const Shot& shot, int frames);

/// Loads the scene, warms up, and times `repeat` frames, or about a second's worth.
Timing time_shot(Renderer& renderer, const Shot& shot, std::optional<int> repeat);

}  // namespace twinlight
