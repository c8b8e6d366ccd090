// Takes the noise out of a part of the film. docs/denoiser.md tells how.
#pragma once

#include "compute/buffer.h"
#include "post/film_means.h"

namespace twinlight {

class Denoiser {
 public:
  /// No pixel depends on one that is more rows away. So a film gives the same bytes however it is cut.
  static constexpr int kReach = 48;

  /// It works on about `most_pixels` at a time.
  Denoiser(Device& device, size_t most_pixels) : device_(device), most_pixels_(most_pixels) {}

  /// Writes the colour of `region` to `film`. The means must have guides, and hold the rows within reach.
  void run(const FilmMeans& means, u32 samples, const FilmRegion& region, const Film& film);

 private:
  Device& device_;
  size_t most_pixels_;
  Buffer<float> planes_;
};

}  // namespace twinlight
