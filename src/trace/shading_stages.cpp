// The stages of a wave that trace no rays, and so may round as they like.
#include "trace/scatter.h"
#include "trace/wave_launch.h"

namespace twinlight {
namespace {

struct StartPath {
  static constexpr u32 kLensDraw = kNone;  // one that no vertex reaches

  PathContext context;
  Wave wave;

  TL_INLINE void operator()(u32 path) const {
    const FilmPixel pixel = wave.range.pixel(context.film, path / wave.range.sample_count);
    const Sampler sampler = wave.range.sampler(context, path);
    const View& view = context.views[pixel.view];
    PixelRay ray = view.ray_through(wave.range.start(context, path));
    if (view.lens_radius > 0) ray = view.through_lens(ray, sampler.square(kLensDraw));
    const float at_eye = view.pixel_size(0.0f).y, spread = view.pixel_size(1.0f).y - at_eye;

    wave.current.rays[path] = {ray.origin, kInfinity, unit(ray.direction), path};
    wave.current.states[path] = {Vec3(1), kInfinity, at_eye * context.footprint_scale,
                                 spread * context.footprint_scale, sampler};
    if (path > 0) return;
    *wave.current.count = wave.range.path_count(), *wave.next.count = *wave.shadows.count = 0;
    if (wave.occlusions.count) *wave.occlusions.count = 0;
  }
};

template <class State>
TL_INLINE void enqueue(const Offspring<State>& offspring, const RayQueue<State>& queue) {
  const u32 place = claim_place(offspring.exists, *queue.count);
  if (offspring.exists) queue.rays[place] = offspring.ray, queue.states[place] = offspring.state;
}

template <bool kLayers, bool kHybrid>
struct ShadePath {
  PathContext context;
  Wave wave;

  TL_INLINE void operator()(u32 index) const {
    Scattered out;
    if (index < *wave.current.count) PathVertex<kLayers, kHybrid>(context, wave, index).scatter(out);
    enqueue(out.shadow, wave.shadows);
    if (kHybrid) enqueue(out.occlusion, wave.occlusions);
    enqueue(out.next, wave.next);
  }
};

struct RetireRays {
  Wave wave;

  TL_INLINE void operator()(u32 /*only*/) const {
    const bool were_drawn = wave.step == 0 && wave.occlusions.count;
    if (were_drawn) *wave.current.count = 0;
    for (u32* count : {wave.current.count, wave.shadows.count, wave.occlusions.count})
      if (count) *wave.ray_count += *count, *count = 0;
  }
};

}  // namespace

void start_paths(Device& device, const PathContext& context, const Wave& wave) {
  run_stage(device, wave.range.path_count(), StartPath{context, wave});
}

void shade_paths(Device& device, const PathContext& context, const Wave& wave) {
  const auto run = [&](const auto& step) {
    run_queueing_stage(device, wave.current.count, wave.range.path_count(), step);
  };
  if (context.is_hybrid())
    context.scene.has_layers ? run(ShadePath<true, true>{context, wave})
                             : run(ShadePath<false, true>{context, wave});
  else
    context.scene.has_layers ? run(ShadePath<true, false>{context, wave})
                             : run(ShadePath<false, false>{context, wave});
}

void retire_rays(Device& device, const Wave& wave) { run_stage(device, 1, RetireRays{wave}); }

}  // namespace twinlight
