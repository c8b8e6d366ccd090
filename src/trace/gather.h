// From the results of paths to the film.
#pragma once

#include "trace/wave.h"

namespace twinlight {

/// Over the samples so far.
struct PixelMean {
  Gathered color;
  Vec3 albedo = {0, 0, 0};
};

/// The last stage of a wave. Adds the paths' results to their pixels' means, and writes those to the film.
void gather_paths(Device& device, const PathContext& context, const Wave& wave);

}  // namespace twinlight
