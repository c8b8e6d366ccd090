// Takes a frame's samples in rounds over all pixels, so that the clock or the user can end it at any time.
// How the samples are divided never changes the picture.
#pragma once

#include "compute/device.h"
#include "core/stopwatch.h"
#include "post/film_means.h"

namespace twinlight {

class WaveRunner;

/// Over the pixels. Each has at least one.
struct SampleCounts {
  u32 fewest, most;
};

class Rounds {
 public:
  /// `all_pixels` counts those of all calls of sample(). The references must outlive this.
  Rounds(Device& device, WaveRunner& runner, const FrameRequest& request, u64 all_pixels,
         const Stopwatch& clock, const Progress& progress);

  /// Whether so many pixels need their means kept from one round to the next.
  bool are_several(u64 pixel_count) const {
    return request_.step || first_round(pixel_count) < request_.samples;
  }
  bool is_stopped() const { return is_stopped_; }

  SampleCounts sample(const FilmMeans& means);

 private:
  bool is_timed() const { return request_.time_limit_seconds < kInfinity; }
  u32 last_sample() const { return request_.step ? request_.step->end : request_.samples; }
  u32 first_round(u64 pixel_count) const;
  u32 next_round(u32 done, double ms_per_sample) const;
  void report(double pixels_done);

  Device& device_;
  WaveRunner& runner_;
  const FrameRequest& request_;
  const Stopwatch& clock_;
  const Progress& progress_;
  u64 all_pixels_, finished_pixels_ = 0;
  bool is_stopped_ = false;
};

}  // namespace twinlight
