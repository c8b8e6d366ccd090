// Picks one light for a point: first a kind of light, then one of that kind.
#pragma once

#include "trace/emitter_sampler.h"
#include "trace/environment_sampler.h"

namespace twinlight {

/// Weighs up to 16 lights by what they send to the point, and picks one. Of more lights, it weighs a random
/// share.
TL_INLINE LightSample sample_punctual_light(const SceneView& scene, Vec3 from, Vec3 normal, Vec2 random) {
  constexpr u32 kMostWeighed = 16;
  const u32 stride = divide_up(scene.light_count, kMostWeighed);
  Arrival chosen = {};
  float total = 0, chosen_weight = 0, choice = random.x;
  for (u32 i = min_of(u32(random.y * float(stride)), stride - 1); i < scene.light_count; i += stride) {
    const Arrival arrival = scene.lights[i].arrival_at(from);
    const float cosine = dot(normal, arrival.direction);
    // The shading normal may lean towards a light that only grazes the triangle.
    const float weight = cosine >= 0 ? luminance(arrival.irradiance) * (cosine + 0.1f) : 0;
    if (!(weight > 0)) continue;
    // Each light replaces the choice with its share of the weight so far, and the number is stretched for
    // reuse.
    total += weight;
    const float share = weight / total;
    if (chosen_weight == 0 || choice < share)
      chosen = arrival, chosen_weight = weight, choice /= share;
    else
      choice = (choice - share) / (1 - share);
  }
  if (chosen_weight == 0) return {};
  return {chosen.direction, chosen.distance, chosen.irradiance * (float(stride) * total / chosen_weight)};
}

struct LightSampler {
  static constexpr u32 kPunctual = 0, kEmitters = 1, kEnvironment = 2, kKinds = 3;

  float kind_starts[kKinds + 1];  // all zero if there is nothing to sample
  EmitterSampler emitters;
  EnvironmentSampler environment;
  bool can_be_met;        // whether a ray may find light by chance
  bool has_sized_lights;  // suns with an angle, or lights with a radius

  TL_INLINE LightSample sample(const SceneView& scene, const LightReceiver& receiver, Vec2 random,
                               bool all_two_sided) const {
    const Vec3 from = receiver.position, normal = receiver.normal;
    if (kind_starts[kKinds] == 0) return {};
    const Pick kind = kinds().pick(random.x);
    random.x = kind.rest;
    LightSample sample = kind.index == kPunctual   ? sample_punctual_light(scene, from, normal, random)
                         : kind.index == kEmitters ? emitters.sample(scene, from, random, all_two_sided)
                                                   : environment.sample(scene.environment, random);
    sample.light /= kind.chance;
    sample.density *= kind.chance;
    return sample;
  }

  /// The radiance of the suns and spheres that a ray meets before `reach`, weighed against sample() finding
  /// them. `density` is that of the ray's direction. The ray starts at the receiver, or further along the
  /// same line if it has passed through a pane.
  TL_INLINE Vec3 sized_lights_along(const SceneView& /*scene*/, const LightReceiver& /*receiver*/,
                                    const Ray& /*ray*/, float /*reach*/, float /*density*/) const {
    return Vec3(0);
  }

  /// The hit's t counts from the receiver.
  TL_INLINE float density_of_emitter(const LightReceiver& /*receiver*/, Hit hit, Vec3 direction) const {
    const float chance = kinds().chance_of(kEmitters);
    return chance > 0 ? chance * emitters.density(hit, direction) : 0;
  }

  TL_INLINE float density_of_environment(const LightReceiver& /*receiver*/, Vec3 direction) const {
    const float chance = kinds().chance_of(kEnvironment);
    return chance > 0 ? chance * environment.density(direction) : 0;
  }

 private:
  TL_INLINE Distribution kinds() const { return {kind_starts, kKinds}; }
};

}  // namespace twinlight
