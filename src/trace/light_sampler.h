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

  template <Real F = float>
  TL_INLINE LightSampleOf<F> sample(const SceneView& scene, const LightReceiverOf<F>& receiver,
                                    Vec2Of<F> random, bool all_two_sided,
                                    MaskOf<F> among = everywhere<F>(true)) const {
    const KindChances<F> kinds = kind_chances(receiver);
    LightSampleOf<F> sample;
    const MaskOf<F> is_sky = sample.is_environment = among && random.x < kinds.environment;
    if (any(is_sky))
      sample.take(
          is_sky,
          environment.sample<F>(scene.environment, receiver, {random.x / kinds.environment, random.y}),
          kinds.environment);

    random.x -= kinds.environment;
    const MaskOf<F> is_sun = random.x < kinds.suns;
    const F kind_chance = select(is_sun, kinds.suns, kinds.lamps);
    random.x = min_of(select(is_sun, random.x, random.x - kinds.suns) / kind_chance, kBelowOne);
    for_each_distinct(
        IndexOf<F>(is_sun), among && !is_sky && kind_chance > 0, [&](bool of_suns, MaskOf<F> of_kind) {
          const PickOf<F> light = tree_of(of_suns).pick(in_tree(receiver, of_suns), random, of_kind);
          const Vec2Of<F> place(light.rest, random.y);
          const F chance = kind_chance * light.chance;
          const MaskOf<F> is_found = of_kind && light.chance > 0,
                          is_emitter = is_found && light.index >= first_emitter;
          if (any(is_emitter)) {
            const EmitterOf<F> emitter =
                gather(emitters.all, select(is_emitter, light.index - first_emitter, 0u));
            sample.take(is_emitter, emitter.sample(scene, receiver.position, place, all_two_sided), chance);
          }
          for_each_distinct(light.index, is_found && !is_emitter, [&](u32 number, MaskOf<F> is_own) {
            sample.take(
                is_own,
                SphereLightOf<F>(load_constant(scene.lights + number), receiver.position).sample(place),
                chance);
          });
        });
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
    const KindChances<float> kinds = kind_chances(receiver);
    return (is_sun ? kinds.suns : kinds.lamps) * tree_of(is_sun).chance_of(number, in_tree(receiver, is_sun));
  }

  /// The hit's t counts from the receiver.
  TL_INLINE float density_of_emitter(const LightReceiver& receiver, Hit hit, Vec3 direction) const {
    const u32 number = emitters.number_of(hit.id);
    if (number == kNone || !lamps.clusters) return 0;
    const float chance = kind_chances(receiver).lamps * lamps.chance_of(first_emitter + number, receiver);
    return chance > 0 ? chance * emitters.all[number].density(direction, hit.t) : 0;
  }

  template <Real F = float>
  TL_INLINE F density_of_environment(const LightReceiverOf<F>& receiver, Vec3Of<F> direction) const {
    if (!environment.tables) return 0;
    return kind_chances(receiver).environment * environment.density(receiver, direction);
  }

 private:
  template <Real F>
  struct KindChances {
    F environment, suns, lamps;  // they add up to 1, unless no light can arrive
  };

  TL_INLINE const LightTree& tree_of(bool is_sun) const { return is_sun ? suns : lamps; }

  template <Real F>
  static TL_INLINE LightReceiverOf<F> in_tree(const LightReceiverOf<F>& receiver, bool is_sun) {
    return {is_sun ? Vec3Of<F>(0.0f) : receiver.position, receiver.normal};
  }

  // Unshadowed light says little about what arrives: a lamp can outshine the sky, indoors. So chances go by
  // the square root of each kind's irradiance, and have a floor. They are sixteenths, which stratified
  // samples divide up without noise.
  template <Real F>
  TL_INLINE KindChances<F> kind_chances(const LightReceiverOf<F>& receiver) const {
    if (!suns.clusters && !lamps.clusters)
      return {select(environment.irradiance(receiver) > 0, 1.0f, 0.0f), 0.0f, 0.0f};
    if (!environment.tables && !(suns.clusters && lamps.clusters))
      return {0.0f, float(suns.clusters != nullptr), float(lamps.clusters != nullptr)};

    const F of_sky = sqrt_of(environment.irradiance(receiver));
    const F of_suns = sqrt_of(suns.rough_irradiance(in_tree(receiver, true)));
    const F of_lamps = sqrt_of(lamps.rough_irradiance(receiver));
    const F lamp_chance = share_of<F>(1.0f, of_lamps, of_sky + of_suns, 2.0f / 16);
    const F sun_chance = share_of(1 - lamp_chance, of_suns, of_sky, 1.0f / 16);
    return {select(of_sky > 0, 1 - lamp_chance - sun_chance, 0.0f), sun_chance, lamp_chance};
  }

  template <Real F>
  static TL_INLINE F share_of(F whole, F own, F others, float least_left) {
    const F shared =
        clamp_to(floor_of(16 * whole * own / (own + others) + 0.5f) / 16, F(1.0f / 16), whole - least_left);
    return select(own > 0, select(others > 0, shared, whole), 0.0f);
  }
};

}  // namespace twinlight
