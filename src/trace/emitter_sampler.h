// Picks points on glowing triangles: a triangle by its power, then a point uniformly on it.
#pragma once

#include "core/sampler.h"
#include "shading/surface.h"
#include "trace/departure.h"
#include "trace/distribution.h"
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
};

struct EmitterSampler {
  Distribution by_power;
  const Emitter* emitters;  // by rising id

  TL_INLINE LightSample sample(const SceneView& scene, Vec3 from, Vec2 random, bool all_two_sided) const {
    const Pick pick = by_power.pick(random.x);
    const Emitter& emitter = load_constant(emitters + pick.index);
    // A small share leaves too few bits of the number for a place.
    const float rest =
        pick.chance > 0x1p-10f ? pick.rest : to_fraction(hash(bits_of(random.x), bits_of(random.y)));
    const Vec2 weights = sqrtf(rest) * Vec2(1 - random.y, random.y);

    const Vec3 to_corner = emitter.triangle.v[0] - from;
    const bool sees_front = dot(emitter.front, to_corner) < 0;
    if (!sees_front && !emitter.is_double_sided && !all_two_sided) return {};
    const Vec3 normal = sees_front ? emitter.front : -emitter.front;
    const Vec3 offset = lifted_point(emitter.triangle, weights, normal, largest(abs_of(to_corner))) - from;
    const float distance = length(offset), cosine = -dot(normal, offset) / distance;
    if (!(cosine > 0)) return {};

    Vec3 radiance = emitter.radiance;
    if (emitter.varies) {
      const Element element(scene, emitter.id);
      radiance = emission_at(scene, element, {weights, {0, 0}, {0, 0}}) * opacity_at(scene, element, weights);
    }
    const float density = per_solid_angle(pick.index, distance, cosine);
    return {offset / distance, distance, radiance / density, density};
  }

  /// Of sample() giving this hit of a ray with a unit direction. 0 for a triangle that is not in the table.
  TL_INLINE float density(Hit hit, Vec3 direction) const {
    const u32 index = find_interval(0, by_power.count, hit.id, [&](u32 i) { return emitters[i].id; });
    if (emitters[index].id != hit.id) return 0;
    return per_solid_angle(index, hit.t, fabsf(dot(emitters[index].front, direction)));
  }

 private:
  TL_INLINE float per_solid_angle(u32 index, float distance, float cosine) const {
    return by_power.chance_of(index) * square(distance) / emitters[index].area / max_of(cosine, 1e-10f);
  }
};

}  // namespace twinlight
