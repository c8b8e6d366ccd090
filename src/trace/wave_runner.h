// Divides a frame's paths into waves, and takes each through the stages.
#pragma once

#include "compute/buffer.h"
#include "trace/gather.h"

namespace twinlight {

class WaveRunner {
 public:
  /// With `keeps_means`, run() may be called again for further samples, which costs memory for every pixel.
  WaveRunner(Device& device, const PathContext& context, u64 pixel_count, const FrameRequest& request,
             bool keeps_means);

  /// Traces these samples of every pixel, and leaves the mean of all samples so far on the film. `progress`
  /// hears the share of these that is done, on the calling thread.
  void run(u32 first_sample, u32 sample_count, const Progress& progress);

  /// Waits for the device.
  u64 ray_count() const;

 private:
  Wave allocate_wave(u32 most_pixels);
  void run_pixels(Wave wave, u64 first_pixel, u32 pixel_count, u32 first_sample, u32 sample_count) const;
  void run_wave(Wave wave) const;
  u32 samples_per_wave(u32 sample_count) const;

  Device& device_;
  const PathContext& context_;
  u64 pixel_count_;
  u32 capacity_;  // of a wave, in paths
  Workspace arrays_;
  PixelMean* film_means_;
  std::vector<Wave> waves_;  // one for a GPU, or one for each thread
};

}  // namespace twinlight
