#include "trace/gather.h"

#include "trace/wave_launch.h"

namespace twinlight {
namespace {

// Samples enter a running mean one by one, so the result is the same however they were divided into waves,
// and equal samples give exactly their value.
struct GatherPixel {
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
    for (u32 sample = 0; sample < range.sample_count; ++sample) {
      const u32 path = number * range.sample_count + sample, before = range.first_sample + sample;
      const float weight = before == 0 ? 1 : 1 / (float(before) + 1);
      Gathered change = gathered(wave.results[path]);
      change.add(color, -1);
      color.add(change, weight);
      if (film.albedo) albedo = lerp(albedo, wave.guides.albedos[path], weight);
    }
    if (means.colors) means.colors[place] = color;
    if (film.wants_color()) film.store(pixel, film.developed(color));
    if (film.albedo) film.albedo[pixel] = albedo;
  }
};

}  // namespace

void gather_paths(Device& device, const Wave& wave, const FilmMeans& means) {
  run_stage(device, wave.range.pixel_count, GatherPixel{wave, means});
}

}  // namespace twinlight
