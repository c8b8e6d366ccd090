// What the rasterizer sees at the samples of each pixel, which hybrid takes in place of tracing camera rays.
#pragma once

#include "compute/buffer.h"
#include "post/film.h"
#include "shading/view.h"

namespace twinlight {

class Rasterizer;

class FirstHits {
 public:
  static constexpr u32 kMostOffsets = 256;

  /// The references must outlive it.
  FirstHits(Device& device, Rasterizer& rasterizer, std::span<const View> views, const FrameRequest& request,
            const Film& film);

  /// Of the samples from their pixel's centre, in the device's memory. Further samples repeat them.
  const Buffer<Vec2>& offsets() const { return device_offsets_; }

  /// That one draw() over so many pixels can take.
  u32 most_samples(u64 pixel_count) const;

  /// The ids at these samples of the region's first pixel, then of its second, and so on. They are valid
  /// until the next call.
  const u32* draw(const FilmRegion& region, u32 first_sample, u32 sample_count);

  /// Writes the passes that take one sample at each pixel's centre.
  void draw_center_passes();

 private:
  Device& device_;
  Rasterizer& rasterizer_;
  std::span<const View> views_;
  const FrameRequest& request_;
  const Film& film_;
  std::vector<Vec2> offsets_;
  Buffer<Vec2> device_offsets_;
  Buffer<u32> ids_;
};

}  // namespace twinlight
