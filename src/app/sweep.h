// What `bench --sweep` measures, and the forms in which it gives that.
#pragma once

#include <string>
#include <vector>

#include "render/settings.h"

namespace twinlight {

struct Sweep {
  struct Timed {
    double frame_ms = 0;
    double command_ms = 0;  // from start to exit, with a PNG written
  };
  struct OfSize {
    Size size;
    Timed cpu;
    std::optional<Timed> gpu;
    bool auto_takes_gpu = false;
  };
  struct OfThreads {
    int threads = 0;
    double frame_ms = 0;
  };

  std::string title;
  std::vector<OfSize> sizes;  // rising
  Size size_for_threads;
  std::vector<OfThreads> threads;  // from 1

  double efficiency(const OfThreads& run) const { return threads[0].frame_ms / run.frame_ms / run.threads; }
  /// The least size from which on the GPU's command is the faster. Null if there is none.
  const OfSize* crossover() const;
};

void print_sweep(const Sweep& sweep);
std::string csv_of(const Sweep& sweep);
std::string svg_of(const Sweep& sweep);

}  // namespace twinlight
