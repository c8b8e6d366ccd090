// Times twinlight on a workload whose scene is loaded.
#pragma once

#include "bench.h"
#include "workload.h"

namespace twinlight::bench {

/// The median time of Renderer::render by the host's clock.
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
