// The stages of a wave that trace no rays, and so may round as they like.
#include "trace/scatter.h"
#include "trace/wave_launch.h"

namespace twinlight {
namespace {

struct StartPath {
  PathContext context;
  Wave wave;

  TL_INLINE void operator()(u32 path) const {
    const FilmPixel pixel = wave.range.pixel(context.film, path / wave.range.sample_count);
    const Sampler sampler = wave.range.sampler(context, path);
    const View& view = context.views[pixel.view];
    const PixelRay ray = view.ray_through(wave.range.start(context, path));
    const float at_eye = view.pixel_size(0.0f).y, spread = view.pixel_size(1.0f).y - at_eye;

    wave.current.rays[path] = {ray.origin, kInfinity, unit(ray.direction), path};
    wave.current.states[path] = {Vec3(1), kInfinity, at_eye * context.footprint_scale,
                                 spread * context.footprint_scale, sampler};
    if (path == 0) *wave.current.count = wave.range.path_count(), *wave.next.count = *wave.shadows.count = 0;
  }
};

template <class State>
TL_INLINE void enqueue(const Offspring<State>& offspring, const RayQueue<State>& queue) {
  const u32 place = claim_place(offspring.exists, *queue.count);
  if (offspring.exists) queue.rays[place] = offspring.ray, queue.states[place] = offspring.state;
}

struct ShadePath {
  PathContext context;
  Wave wave;

  TL_INLINE void operator()(u32 index) const {
    Scattered out;
    if (index < *wave.current.count) PathVertex(context, wave, index).scatter(out);
    enqueue(out.shadow, wave.shadows);
    enqueue(out.next, wave.next);
  }
};

struct RetireRays {
  Wave wave;

  TL_INLINE void operator()(u32 /*only*/) const {
    *wave.ray_count += *wave.current.count + *wave.shadows.count;
    *wave.current.count = *wave.shadows.count = 0;
  }
};

// Samples enter a running mean one by one, so the result is the same however they were divided into waves,
// and equal samples give exactly their value.
struct GatherPixel {
  Film film;
  Wave wave;

  static TL_INLINE Gathered gathered(PathResult result) {
    constexpr float kBrightest = 1e30f;  // clamping also turns NaN into 0
    const Vec3 radiance = min_of(max_of(result.radiance, Vec3(0)), Vec3(kBrightest));
    if (result.coverage == Coverage::unlit) return {Vec3(0), 0, radiance, 1};
    return {radiance, float(result.coverage == Coverage::lit), Vec3(0), 0};
  }

  TL_INLINE void operator()(u32 number) const {
    const PathRange& range = wave.range;
    PixelMean mean = range.first_sample == 0 ? PixelMean() : wave.means[number];
    for (u32 sample = 0; sample < range.sample_count; ++sample) {
      const u32 path = number * range.sample_count + sample, before = range.first_sample + sample;
      const float weight = before == 0 ? 1 : 1 / (float(before) + 1);
      Gathered change = gathered(wave.results[path]);
      change.add(mean.color, -1);
      mean.color.add(change, weight);
      if (wave.albedos) mean.albedo = lerp(mean.albedo, wave.albedos[path], weight);
    }
    wave.means[number] = mean;

    const FilmPixel at = range.pixel(film, number);
    const size_t pixel = film.pixel(at.x, at.y, at.view);
    if (film.wants_color()) film.store(pixel, film.developed(mean.color));
    if (film.albedo) film.albedo[pixel] = mean.albedo;
  }
};

}  // namespace

void start_paths(Device& device, const PathContext& context, const Wave& wave) {
  run_stage(device, wave.range.path_count(), StartPath{context, wave});
}

void shade_paths(Device& device, const PathContext& context, const Wave& wave) {
  run_queueing_stage(device, wave.current.count, wave.range.path_count(), ShadePath{context, wave});
}

void retire_rays(Device& device, const Wave& wave) { run_stage(device, 1, RetireRays{wave}); }

void gather_paths(Device& device, const PathContext& context, const Wave& wave) {
  run_stage(device, wave.range.pixel_count, GatherPixel{context.film, wave});
}

}  // namespace twinlight
