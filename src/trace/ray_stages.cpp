// The stages of a wave that trace rays.
#include "bvh/ray_job.h"
#include "trace/wave.h"
#include "trace/wave_launch.h"

namespace twinlight {
namespace {

// A blended surface stops a ray with the chance of its opacity.
struct StochasticAlpha {
  PathContext context;
  PathRange range;
  const Ray* rays;
  u32 stream;  // tells apart the rays of one path

  TL_NOINLINE bool operator()(u32 ray_index, Hit hit) const {
    const float opacity = opacity_at(context.scene, Element(context.scene, hit.id), {hit.u, hit.v});
    if (opacity == 0 || opacity == 1) return opacity == 1;
    return range.sampler(context, rays[ray_index].tag).fraction(hash(hit.id, stream)) < opacity;
  }
};

// A path has one shadow ray at a time, so the sum needs no atomics and has a fixed order.
struct AddLightIfFree {
  RayQueue<ShadowState> shadows;
  PathResult* results;

  TL_INLINE void operator()(u32 index, Hit hit) const {
    if (hit.id == kNone) results[shadows.rays[index].tag].radiance += shadows.states[index].light;
  }
};

struct MeetStrokes {
  PathContext context;
  Wave wave;

  TL_INLINE void operator()(u32 path) const {
    const int view_index = wave.range.pixel(context.film, path / wave.range.sample_count).view;
    const View& view = context.views[view_index];
    const float depth_per_t = dot(wave.current.rays[path].direction, view.axes.z);
    const Hit hit = context.strokes.nearer(wave.hits[path], context.scene, view, view_index,
                                           wave.range.start(context, path), depth_per_t);
    if (hit.id != wave.hits[path].id && StochasticAlpha{context, wave.range, wave.current.rays, 0}(path, hit))
      wave.hits[path] = hit;
  }
};

template <Query kQuery, class State, class Finish>
void trace_queue(Device& device, const PathContext& context, const Wave& wave, const RayQueue<State>& queue,
                 Finish finish) {
  const auto run = [&]<class AlphaTest>(AlphaTest is_solid) {
    const RayJob<kQuery, Finish, AlphaTest> job = {context.tree, queue.rays, finish, is_solid};
    if constexpr (kQuery == Query::visible)
      run_coherent_rays(device, job, wave.range.path_count());
    else
      run_incoherent_rays(device, job, queue.count);
  };
  if (context.has_alpha_tests)
    run(StochasticAlpha{context, wave.range, queue.rays, 2 * wave.bounce + (kQuery == Query::any)});
  else
    run(AllSolid());
}

}  // namespace

void extend_paths(Device& device, const PathContext& context, const Wave& wave) {
  if (wave.bounce == 0 && !context.two_sided)
    trace_queue<Query::visible>(device, context, wave, wave.current, StoreHit{wave.hits});
  else
    trace_queue<Query::closest>(device, context, wave, wave.current, StoreHit{wave.hits});
  if (wave.bounce == 0 && context.strokes.canvas.keys)
    run_stage(device, wave.range.path_count(), MeetStrokes{context, wave});
}

void connect_lights(Device& device, const PathContext& context, const Wave& wave) {
  trace_queue<Query::any>(device, context, wave, wave.shadows, AddLightIfFree{wave.shadows, wave.results});
}

}  // namespace twinlight
