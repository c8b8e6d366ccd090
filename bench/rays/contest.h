// Times tracers in turn on one scene, and checks their hits.
#pragma once

#include "own_tracer.h"

namespace twinlight::bench {

struct Contest {
  Tracers tracers;  // twinlight's, then the peer's
  size_t own_count = 0;
  int builds = 0, repeats = 0;

  /// Prints a table of medians. Returns whether twinlight's hits equal those of brute force on a sample of
  /// the rays, and every tracer's agree with the first one's on all of them, rounding aside.
  bool run(const std::string& title, const Soup& soup, const std::vector<Ray>& primary) const;
};

}  // namespace twinlight::bench
