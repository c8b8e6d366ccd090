// Picks one light for a point: first a kind of light, then one of that kind.
#pragma once

#include "trace/lights/emitter_sampler.h"
#include "trace/lights/environment_sampler.h"
#include "trace/lights/light_tree.h"
#include "trace/lights/sphere_light.h"

namespace twinlight {

struct LightSampler {
  LightTree lamps;  // points and spots, numbered as the scene's lights, and then the emitters
  LightTree suns;   // as lamps at distance 1 from the origin, where every receiver then stands
  EnvironmentSampler environment;
  Emitters emitters;
  u32 first_emitter;
  bool can_be_met;        // whether a ray may find light by chance
  bool has_sized_lights;  // suns with an angle, or lights with a radius

  TL_INLINE LightSample sample(const SceneView& scene, const LightReceiver& receiver, Vec2 random,
                               bool all_two_sided) const {
    const KindChances kinds = kind_chances(receiver);
    LightSample sample;
    float chance = kinds.environment;
    if (random.x < kinds.environment) {
      sample = environment.sample(scene.environment, environment.table_for(receiver),
                                  {random.x / chance, random.y});
    } else {
      random.x -= kinds.environment;
      const bool is_sun = random.x < kinds.suns;
      chance = is_sun ? kinds.suns : kinds.lamps;
      if (chance == 0) return {};
      random.x = min_of((is_sun ? random.x : random.x - kinds.suns) / chance, kBelowOne);
      const Pick light = tree_of(is_sun).pick(in_tree(receiver, is_sun), random);
      if (light.chance == 0) return {};
      chance *= light.chance, random.x = light.rest;
      sample = light.index < first_emitter
                   ? SphereLight(load_constant(scene.lights + light.index), receiver.position).sample(random)
                   : load_constant(emitters.all + (light.index - first_emitter))
                         .sample(scene, receiver.position, random, all_two_sided);
    }
    sample.light *= 1 / chance;
    sample.density *= chance;
    return sample;
  }

  /// The radiance of the suns and spheres that a ray meets before `reach`, weighed against sample() finding
  /// them. `density` is that of the ray's direction. The ray starts at the receiver, or further along the
  /// same line if it has passed through a pane.
  TL_INLINE Vec3 sized_lights_along(const SceneView& scene, const LightReceiver& receiver, const Ray& ray,
                                    float reach, float density) const {
    // A sphere that is small beside the ray's lobe adds next to nothing, but costs as much to search for. So
    // the search ends at a random distance, counted in each sphere's radii, and what it finds is scaled up.
    constexpr float kLeastShareOfLobe = 1.0f / 16;
    const float sure_radii_squared = max_of(density * (kPi / kLeastShareOfLobe), 4.0f);
    const float random = 1 - to_fraction(hash(bits_of(ray.direction.x), bits_of(ray.direction.y)));
    const float radii = min_of(sqrtf(sure_radii_squared / random), 1e30f);
    const float passed = length(ray.origin - receiver.position), end = passed + reach;

    Vec3 sum(0);
    TL_NO_UNROLL
    for (const bool is_sun : {false, true}) {
      const LightTree& tree = tree_of(is_sun);
      if (!tree.clusters || (is_sun && reach < kInfinity)) continue;
      tree.for_each_sphere_along(
          in_tree(receiver, is_sun).position, ray.direction, end, radii, [&](u32 number) {
            const PunctualLight& light = load_constant(scene.lights + number);
            const SphereLight sphere(light, receiver.position);
            if (!sphere.lies_along(ray.direction)) return;
            const float distance = sphere.distance_along(ray.direction);
            const float in_radii = (is_sun ? 1 : distance) / light.radius;
            if (distance < passed || distance > end || in_radii > radii) return;
            const float chance = chance_of_sphere(scene, receiver, number);
            sum += sphere.radiance() * (mis_weight(density, chance * sphere.density()) *
                                        max_of(square(in_radii) / sure_radii_squared, 1.0f));
          });
    }
    return sum;
  }

  /// Of sample() picking one of the scene's lights.
  TL_INLINE float chance_of_sphere(const SceneView& scene, const LightReceiver& receiver, u32 number) const {
    const bool is_sun = scene.lights[number].kind == LightKind::sun;
    const KindChances kinds = kind_chances(receiver);
    return (is_sun ? kinds.suns : kinds.lamps) * tree_of(is_sun).chance_of(number, in_tree(receiver, is_sun));
  }

  /// The hit's t counts from the receiver.
  TL_INLINE float density_of_emitter(const LightReceiver& receiver, Hit hit, Vec3 direction) const {
    const u32 number = emitters.number_of(hit.id);
    if (number == kNone || !lamps.clusters) return 0;
    const float chance = kind_chances(receiver).lamps * lamps.chance_of(first_emitter + number, receiver);
    return chance > 0 ? chance * emitters.all[number].density(direction, hit.t) : 0;
  }

  TL_INLINE float density_of_environment(const LightReceiver& receiver, Vec3 direction) const {
    if (!environment.tables) return 0;
    return kind_chances(receiver).environment *
           environment.density(environment.table_for(receiver), direction);
  }

 private:
  struct KindChances {
    float environment, suns, lamps;  // they add up to 1, unless no light can arrive
  };

  TL_INLINE const LightTree& tree_of(bool is_sun) const { return is_sun ? suns : lamps; }

  static TL_INLINE LightReceiver in_tree(const LightReceiver& receiver, bool is_sun) {
    return {is_sun ? Vec3(0) : receiver.position, receiver.normal};
  }

  // Unshadowed light says little about what arrives: a lamp can outshine the sky, indoors. So chances go by
  // the square root of each kind's irradiance, and have a floor. They are sixteenths, which stratified
  // samples divide up without noise.
  TL_INLINE KindChances kind_chances(const LightReceiver& receiver) const {
    if (!suns.clusters && !lamps.clusters)
      return {float(environment.tables && environment.table_for(receiver).irradiance > 0), 0, 0};
    if (!environment.tables && !(suns.clusters && lamps.clusters))
      return {0, float(suns.clusters != nullptr), float(lamps.clusters != nullptr)};

    const float of_sky = environment.tables ? sqrtf(environment.table_for(receiver).irradiance) : 0;
    const float of_suns = sqrtf(suns.rough_irradiance(in_tree(receiver, true)));
    const float of_lamps = sqrtf(lamps.rough_irradiance(receiver));
    const float lamp_chance = share_of(1, of_lamps, of_sky + of_suns, 2.0f / 16);
    const float sun_chance = share_of(1 - lamp_chance, of_suns, of_sky, 1.0f / 16);
    return {of_sky > 0 ? 1 - lamp_chance - sun_chance : 0, sun_chance, lamp_chance};
  }

  static TL_INLINE float share_of(float whole, float own, float others, float least_left) {
    if (own == 0 || others == 0) return own > 0 ? whole : 0;
    return clamp_to(rintf(16 * whole * own / (own + others)) / 16, 1.0f / 16, whole - least_left);
  }
};

}  // namespace twinlight
