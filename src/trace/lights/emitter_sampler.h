// Picks points on glowing triangles.
#pragma once

#include "shading/surface.h"
#include "trace/departure.h"
#include "trace/light_sample.h"
#include "trace/nearest_level_sampler.h"

namespace twinlight {

/// Radiance within a footprint of weights on an element.
TL_INLINE Vec3 emission_at(const SceneView& scene, const Element& element, const Footprint& footprint) {
  const NearestLevelSampler sampler = {scene.textures};
  return SurfacePoint<NearestLevelSampler>{scene, sampler, element, footprint}.emission();
}

template <Real F>
struct alignas(kRecordAlignment<F>) EmitterOf {
  TriangleOf<F> triangle;
  Vec3Of<F> front;  // of unit length
  Vec3Of<F> radiance;
  F area;
  IndexOf<F> id;
  IndexOf<F> is_double_sided;
  IndexOf<F> varies;  // by a texture or by alpha, so that `radiance` does not hold
  IndexOf<F> unused;

  /// Evenly over its area.
  TL_INLINE LightSampleOf<F> sample(const SceneView& scene, Vec3Of<F> from, Vec2Of<F> random,
                                    bool all_two_sided) const {
    const Vec3Of<F> to_corner = triangle.v[0] - from;
    const MaskOf<F> sees_front = dot(front, to_corner) < 0;
    const Vec2Of<F> weights = sqrt_of(random.y) * Vec2Of<F>(1 - random.x, random.x);
    const Vec3Of<F> normal = select(sees_front, front, -front);
    const Vec3Of<F> offset = lifted_point(triangle, weights, normal, largest(abs_of(to_corner))) - from;
    const F distance = length(offset);
    const Vec3Of<F> direction = offset * (1 / distance);
    const MaskOf<F> shines =
        (sees_front || is_double_sided != 0 || everywhere<F>(all_two_sided)) && dot(normal, direction) < 0;

    Vec3Of<F> light = radiance;
    for_each_lane(shines && varies != 0, [&](auto lane) {
      const Element element(scene, lane(id));
      lane.set(light, emission_at(scene, element, {lane(weights), {0, 0}, {0, 0}}) *
                          opacity_at(scene, element, lane(weights)));
    });
    const F own_density = density(direction, distance);
    return {direction, distance, select(shines, light * (1 / own_density), Vec3Of<F>(0.0f)), own_density};
  }

  /// Of sample(), per solid angle.
  TL_INLINE F density(Vec3Of<F> direction, F distance) const {
    return square(distance) / area / max_of(abs_of(dot(front, direction)), 1e-10f);
  }
};
using Emitter = EmitterOf<float>;

/// Emitters with neighbouring ids: the triangles of one primitive of one object.
struct EmitterRun {
  u32 first_id, first_number, count;
};

struct Emitters {
  const Emitter* all;
  const EmitterRun* runs;  // by rising id
  u32 run_count, count;

  /// kNone for an element that is not among them.
  TL_INLINE u32 number_of(u32 id) const {
    if (count == 0) return kNone;
    const EmitterRun run = runs[find_interval(0, run_count, id, [&](u32 i) { return runs[i].first_id; })];
    return id - run.first_id < run.count ? run.first_number + (id - run.first_id) : kNone;
  }
};

}  // namespace twinlight
