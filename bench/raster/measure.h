// Times twinlight on the workload that it has loaded.
#pragma once

#include "bench.h"
#include "workload.h"

namespace twinlight::bench {

/// Loads the scene, and gives the work of drawing it from its first camera.
Workload load_still(const Bench& bench, const std::string& name, Scene scene);

/// The median time of Renderer::render by the host's clock. Saves the picture.
double frame_ms(const Bench& bench, const Workload& workload);

/// The median time of each stage by the device's clock, in the order in which they ran.
struct Stages {
  std::vector<std::pair<std::string, double>> milliseconds;

  /// Throws if no such stage ran.
  double of(const std::string& name) const;
  std::string text() const;
};

Stages time_stages(const Bench& bench, const Workload& workload);

/// Writes RGBA pixels as a PNG, if --save was given.
void save_picture(const Bench& bench, const std::string& name, const Pixels& pixels);

}  // namespace twinlight::bench
