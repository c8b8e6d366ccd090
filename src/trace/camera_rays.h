// Where paths start.
#pragma once

#include "trace/wave.h"

namespace twinlight {

/// Puts the camera rays of these paths into the current queue, at `first` and onwards.
template <Real F>
TL_INLINE void start_path(const PathContext& context, const Wave& wave, u32 first, IndexOf<F> path,
                          MaskOf<F> is_used) {
  constexpr u32 kLensDraw = kNone;  // one that no vertex reaches
  const PathStart<F> start = wave.range.start<F>(context, path);
  // Views follow one another, so each has a run of lanes.
  for_each_distinct(start.view, is_used, [&](u32 view_index, MaskOf<F> is_own) {
    const View& view = context.views[view_index];
    PixelRayOf<F> ray = view.ray_through(start.point);
    if (view.lens_radius > 0 && !context.is_hybrid()) [[unlikely]]
      ray = view.through_lens(ray, start.sampler.square(kLensDraw));
    const float at_eye = view.pixel_size(0.0f).y, spread = view.pixel_size(1.0f).y - at_eye;
    const auto cone =
        PathStateOf<F>::cone_of(at_eye * context.footprint_scale, spread * context.footprint_scale);

    store_packed(wave.current.rays + first, is_own,
                 RayOf<F>{ray.origin, kInfinity, unit(ray.direction), path});
    store_packed(wave.current.states + first, is_own,
                 PathStateOf<F>{Vec3(1), kInfinity, Vec3(0), 0u, start.sampler, cone, 0u});
    first += count_lanes(is_own);
  });
}

/// Sets the lengths of a new wave's queues.
TL_INLINE void start_queues(const Wave& wave) {
  *wave.current.count = wave.range.path_count();
  *wave.next.count = *wave.shadows.count = 0;
  if (wave.occlusions.count) *wave.occlusions.count = 0;
}

}  // namespace twinlight
