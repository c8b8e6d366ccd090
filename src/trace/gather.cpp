#include "trace/gather.h"

#include "trace/wave_launch.h"

namespace twinlight {
namespace {

// Differences in this are distances, in widths of a pixel.
TL_INLINE float depth_in_pixels(float distance, const View& view) {
  constexpr float kFarthest = 1e12f;
  return min_of(view.focal.y * (view.is_orthographic ? distance : logf(max_of(distance, 1e-30f))), kFarthest);
}

TL_INLINE GuideSample guide_sample(const PathGuide path, Vec3 radiance, const View& view) {
  // Light is divided by the albedo, which roulette and rounding may have made of any size.
  constexpr float kLeastAlbedo = 0.004f, kMostAlbedo = 4;
  if (path.kind == PathGuide::Kind::exact) return {radiance};
  return {.exact = min_of(max_of(path.emission, Vec3(0)), radiance),
          .share = 1,
          .trust = path.kind == PathGuide::Kind::found ? 1 : GuideSample::kLittleTrust,
          .albedo = min_of(max_of(path.albedo, Vec3(0)), Vec3(kMostAlbedo)) + kLeastAlbedo,
          .normal = path.normal(),
          .depth = depth_in_pixels(path.distance, view)};
}

// Samples enter a running mean one by one, so the result is the same however they were divided into waves,
// and equal samples give exactly their value.
template <bool kGuides>
struct GatherPixel {
  const View* views;
  Wave wave;
  FilmMeans means;

  static TL_INLINE Gathered gathered(PathResult result) {
    constexpr float kBrightest = 1e30f;  // clamping also turns NaN into 0
    const Vec3 radiance = min_of(max_of(result.radiance, Vec3(0)), Vec3(kBrightest));
    if (result.coverage == Coverage::unlit) return {Vec3(0), 0, radiance, 1};
    return {radiance, float(result.coverage == Coverage::lit), Vec3(0), 0};
  }

  TL_INLINE void operator()(u32 number) const {
    const PathRange& range = wave.range;
    const Film& film = means.film;
    const FilmPixel at = range.pixel(film, number);
    const size_t pixel = film.pixel(at.x, at.y, at.view), place = pixel - means.first_pixel();
    const bool goes_on = range.first_sample > 0;
    Gathered color = goes_on && means.colors ? means.colors[place] : Gathered();
    Vec3 albedo = goes_on && film.albedo ? film.albedo[pixel] : Vec3(0);
    PixelGuide guide = kGuides && goes_on ? means.guides[place] : PixelGuide();
    for (u32 sample = 0; sample < range.sample_count; ++sample) {
      const u32 path = number * range.sample_count + sample, before = range.first_sample + sample;
      const float weight = before == 0 ? 1 : 1 / (float(before) + 1);
      Gathered change = gathered(wave.results[path]);
      if (kGuides) guide.add(guide_sample(wave.guides.paths[path], change.lit, views[at.view]), weight);
      change.add(color, -1);
      color.add(change, weight);
      if (kGuides) guide.follow(color.lit, before + 1);
      if (film.albedo) albedo = lerp(albedo, wave.guides.albedos[path], weight);
    }
    if (means.colors) means.colors[place] = color;
    if (kGuides) means.guides[place] = guide;
    if (film.wants_color()) film.store(pixel, film.developed(color));
    if (film.albedo) film.albedo[pixel] = albedo;
  }
};

}  // namespace

void gather_paths(Device& device, const PathContext& context, const Wave& wave, const FilmMeans& means) {
  if (means.guides)
    run_stage(device, wave.range.pixel_count, GatherPixel<true>{context.views, wave, means});
  else
    run_stage(device, wave.range.pixel_count, GatherPixel<false>{context.views, wave, means});
}

}  // namespace twinlight
