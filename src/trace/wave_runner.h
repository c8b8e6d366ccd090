// Divides a frame's paths into waves, and takes each through the stages.
#pragma once

#include "compute/buffer.h"
#include "trace/gather.h"

namespace twinlight {

class WaveRunner {
 public:
  /// `first_hits` is null unless the mode is hybrid.
  WaveRunner(Device& device, const PathContext& context, u64 most_pixels, const FrameRequest& request,
             FirstHits* first_hits);

  /// That one run() over so many pixels can take.
  u32 most_samples(u64 pixel_count) const;

  /// Adds these samples to every pixel of `means`. `progress` hears the share of them that is done, on the
  /// calling thread. Returns false if it stopped the run before the last pixel.
  bool run(const FilmMeans& means, u32 first_sample, u32 sample_count, const Progress& progress);

  /// Waits for the device.
  u64 ray_count() const;

 private:
  Wave allocate_wave(bool has_guides);
  void run_wave(Wave wave, const FilmMeans& means) const;

  Device& device_;
  const PathContext& context_;
  FirstHits* first_hits_;
  u32 capacity_;  // of a wave, in paths
  Workspace arrays_;
  std::vector<Wave> waves_;  // one for a GPU, or one for each thread
};

}  // namespace twinlight
