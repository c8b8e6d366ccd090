// The stages of a wave that trace rays.
#include "bvh/ray_job.h"
#include "trace/see_through.h"
#include "trace/wave_launch.h"

namespace twinlight {
namespace {

enum Stream : u8 { kPathStream, kShadowStream, kOcclusionStream, kStreams };

StochasticAlpha alpha_test(const PathContext& context, const Wave& wave, const Ray* rays, Stream stream) {
  return {context, wave.range, rays, kStreams * wave.step + stream};
}

// A camera ray of no length has its hit already.
struct StoreNewHit {
  Hit* hits;

  TL_INLINE void operator()(u32 index, Hit hit) const {
    if (hit.t > 0) hits[index] = hit;
  }
};

// A path has one ray in a queue, so the sum needs no atomics and has a fixed order.
struct AddLightIfFree {
  RayQueue<ShadowState> shadows;
  PathResult* results;

  TL_INLINE void operator()(u32 index, Hit hit) const {
    if (hit.id == kNone) results[shadows.rays[index].tag].radiance += shadows.states[index].light();
  }
};

// Gives camera rays what the rasterizer has drawn: in hybrid everything, or only points and lines.
struct MeetDrawn {
  StochasticAlpha is_solid;
  Wave wave;
  bool only_strokes;

  TL_INLINE void operator()(u32 path) const {
    const PathContext& context = is_solid.context;
    const FilmPixel pixel = wave.range.pixel(context.film, path / wave.range.sample_count);
    const View& view = context.views[pixel.view];
    const Vec2 start = wave.range.start<float>(context, path).point;
    Ray& ray = wave.current.rays[path];
    const float depth_per_t = dot(ray.direction, view.axes.z);
    if (only_strokes) {
      const Hit hit =
          context.strokes.nearer(wave.hits[path], context.scene, view, pixel.view, start, depth_per_t);
      if (hit.id != wave.hits[path].id && is_solid(path, hit)) wave.hits[path] = hit;
      return;
    }
    const size_t drawn_pixel = context.film.pixel(pixel.x, pixel.y, pixel.view) - wave.first_drawn_pixel;
    const u32 id = wave.drawn_ids[drawn_pixel * wave.range.sample_count + path % wave.range.sample_count];
    const Hit hit = wave.hits[path] =
        id == kNone ? Hit{kInfinity, 0, 0, kNone} : hit_on(context.scene, id, view, start, depth_per_t);
    if (!context.scene.has_blending) return;
    const bool is_blended =
        id != kNone &&
        context.scene.materials[Element(context.scene, id).primitive(context.scene).material].alpha_mode ==
            AlphaMode::blend;
    if (!is_blended || is_solid(path, hit)) ray.t_max = 0;
  }
};

struct RetireRays {
  Wave wave;

  TL_INLINE void operator()(u32 /*only*/) const {
    if (wave.step == 0 && wave.drawn_ids) *wave.current.count = 0;  // they were not traced
    for (u32* count : {wave.current.count, wave.shadows.count, wave.occlusions.count})
      if (count) {
        *wave.ray_count += *count;
        *count = 0;
      }
  }
};

template <Query kQuery>
void trace_paths(Device& device, const PathContext& context, const Wave& wave) {
  const auto run = [&]<class AlphaTest>(AlphaTest is_solid) {
    const RayJob<kQuery, StoreNewHit, AlphaTest> job = {
        context.tree, wave.current.rays, {wave.hits}, is_solid};
    if constexpr (kQuery == Query::visible)
      run_coherent_rays(device, job, wave.range.path_count());
    else
      run_incoherent_rays(device, job, wave.current.count);
  };
  if (context.has_alpha_tests)
    run(alpha_test(context, wave, wave.current.rays, kPathStream));
  else
    run(AllSolid());
}

void trace_shadows(Device& device, const PathContext& context, const Wave& wave,
                   const RayQueue<ShadowState>& queue, Stream stream) {
  const auto run = [&]<class AlphaTest>(AlphaTest is_solid) {
    run_incoherent_rays(device,
                        RayJob<Query::any, AddLightIfFree, AlphaTest>{
                            context.tree, queue.rays, {queue, wave.results}, is_solid},
                        queue.count);
  };
  const StochasticAlpha alpha = alpha_test(context, wave, queue.rays, stream);
  if (context.is_hybrid() ? context.scene.has_glass : context.scene.has_thin_glass)
    run(TintedShadows{alpha, queue.states});
  else if (context.has_alpha_tests)
    run(alpha);
  else
    run(AllSolid());
}

}  // namespace

void extend_paths(Device& device, const PathContext& context, const Wave& wave) {
  if (wave.step > 0) return trace_paths<Query::closest>(device, context, wave);
  const auto meet_drawn = [&](bool only_strokes) {
    run_stage(device, wave.range.path_count(),
              MeetDrawn{alpha_test(context, wave, wave.current.rays, kPathStream), wave, only_strokes});
  };
  if (context.is_hybrid()) meet_drawn(false);
  // In hybrid, the rays that are left have passed a blended surface.
  if (!context.is_hybrid() || context.scene.has_blending)
    (context.two_sided ? trace_paths<Query::closest> : trace_paths<Query::visible>)(device, context, wave);
  if (context.strokes.canvas.keys) meet_drawn(true);
}

void connect_lights(Device& device, const PathContext& context, const Wave& wave) {
  trace_shadows(device, context, wave, wave.shadows, kShadowStream);
  if (context.is_hybrid()) trace_shadows(device, context, wave, wave.occlusions, kOcclusionStream);
}

void retire_rays(Device& device, const Wave& wave) { run_stage(device, 1, RetireRays{wave}); }

}  // namespace twinlight
