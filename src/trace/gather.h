// From the results of paths to the film.
#pragma once

#include "post/film_means.h"
#include "trace/wave.h"

namespace twinlight {

/// The last stage of a wave. Adds the paths' results to their pixels' means, and writes those to the film.
void gather_paths(Device& device, const PathContext& context, const Wave& wave, const FilmMeans& means);

}  // namespace twinlight
