#include "trace/first_hits.h"

#include "raster/rasterizer.h"
#include "raster/resolve/sample_pattern.h"

namespace twinlight {
namespace {

// The rasterizer's pattern, in steps of the golden ratio, so that a frame that is cut short has samples all
// over the pixel.
std::vector<Vec2> progressive_pattern(u32 samples) {
  const std::vector<Vec2> pattern = sample_pattern(min_of(samples, FirstHits::kMostOffsets));
  auto step = size_t(0.618 * double(pattern.size()));
  while (std::gcd(step, pattern.size()) != 1) ++step;
  std::vector<Vec2> offsets(pattern.size());
  for (size_t i = 0; i < offsets.size(); ++i) offsets[i] = pattern[i * step % pattern.size()];
  return offsets;
}

}  // namespace

FirstHits::FirstHits(Device& device, Rasterizer& rasterizer, std::span<const View> views,
                     const FrameRequest& request, const Film& film)
    : device_(device),
      rasterizer_(rasterizer),
      views_(views),
      request_(request),
      film_(film),
      offsets_(progressive_pattern(request.samples)),
      device_offsets_(device, offsets_) {}

u32 FirstHits::most_samples(u64 pixel_count) const {
  return u32(max_of<u64>(request_.limits.samples_in_flight / pixel_count, 1));
}

const u32* FirstHits::draw(const FilmRegion& region, u32 first_sample, u32 sample_count) {
  std::vector<Vec2> own(sample_count);
  for (u32 i = 0; i < sample_count; ++i) own[i] = offsets_[(first_sample + i) % offsets_.size()];
  rasterizer_.find_ids(views_, request_, film_, region, own,
                       ids_.reserve(device_, film_.pixel_count(region) * sample_count));
  return ids_.data();
}

void FirstHits::draw_center_passes() {
  FrameRequest unshaded = request_;
  unshaded.passes = {};
  unshaded.samples = 1;
  unshaded.shadows = false;
  rasterizer_.render(views_, unshaded, film_, {});
}

}  // namespace twinlight
