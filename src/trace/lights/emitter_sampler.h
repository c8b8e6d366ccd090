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

struct alignas(16) Emitter {
  Triangle triangle;
  Vec3 front;  // of unit length
  Vec3 radiance;
  float area;
  u32 id;
  bool is_double_sided;
  bool varies;  // by a texture or by alpha, so that `radiance` does not hold

  /// Evenly over its area.
  TL_INLINE LightSample sample(const SceneView& scene, Vec3 from, Vec2 random, bool all_two_sided) const {
    const Vec3 to_corner = triangle.v[0] - from;
    const bool sees_front = dot(front, to_corner) < 0;
    if (!sees_front && !is_double_sided && !all_two_sided) return {};
    const Vec2 weights = sqrtf(random.y) * Vec2(1 - random.x, random.x);
    const Vec3 normal = sees_front ? front : -front;
    const Vec3 offset = lifted_point(triangle, weights, normal, largest(abs_of(to_corner))) - from;
    const float distance = length(offset);
    const Vec3 direction = offset * (1 / distance);
    if (!(dot(normal, direction) < 0)) return {};

    Vec3 light = radiance;
    if (varies) {
      const Element element(scene, id);
      light = emission_at(scene, element, {weights, {0, 0}, {0, 0}}) * opacity_at(scene, element, weights);
    }
    const float own_density = density(direction, distance);
    return {direction, distance, light * (1 / own_density), own_density};
  }

  /// Of sample(), per solid angle.
  TL_INLINE float density(Vec3 direction, float distance) const {
    return square(distance) / area / max_of(fabsf(dot(front, direction)), 1e-10f);
  }
};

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
