// What happens to a path at the end of a ray. Every device runs these functions, whatever its schedule.
#pragma once

#include "trace/glass.h"
#include "trace/wave.h"

namespace twinlight {

/// A ray that a path may send on.
template <class State>
struct Offspring {
  bool exists = false;
  Ray ray;
  State state;
};

struct Scattered {
  Offspring<PathState> next;
  Offspring<ShadowState> shadow;
};

class PathVertex {
 public:
  TL_INLINE PathVertex(const PathContext& context, const Wave& wave, u32 index)
      : context_(context),
        wave_(wave),
        ray_(wave.current.rays[index]),
        path_(wave.current.states[index]),
        hit_(wave.hits[index]) {}

  TL_INLINE void scatter(Scattered& out) const {
    if (wave_.bounce > 0 && context_.lights.has_sized_lights)
      wave_.results[ray_.tag].radiance +=
          path_.throughput *
          context_.lights.sized_lights_along(context_.scene, receiver(), ray_, hit_.t, path_.density);
    const GuideVertex vertex = {ray_.tag,         wave_.bounce, path_.density,
                                path_.throughput, hit_.t,       ray_.direction};
    if (hit_.id == kNone) return wave_.guides.note_miss(vertex), leave_scene();
    const SceneView& scene = context_.scene;
    const Element element(scene, hit_.id);
    const Triangle triangle = element.in_world(scene);
    const NearestLevelSampler sampler = {scene.textures};
    const Surface surface =
        SurfacePoint<NearestLevelSampler>{scene, sampler, element, footprint(triangle)}.surface(
            triangle, -ray_.direction);
    wave_.guides.note(vertex, surface);
    collect(element, surface);
    if (surface.is_unlit || context_.ends_paths_at(wave_.bounce)) return;

    const auto leaving = [&](Vec3 side) { return lifted_point(triangle, {hit_.u, hit_.v}, side); };
    const Vec3 up = surface.geometric_normal, origin = leaving(up);
    Bsdf bsdf(surface, -ray_.direction, scene.albedo_table);
    const Glass glass(surface, bsdf);
    if (glass.chance < 1) sample_light(bsdf, 1 - glass.chance, origin, up, out.shadow);
    // The ray after the last bounce only looks for light.
    if (wave_.bounce == context_.bounces && !context_.lights.can_be_met) return;

    const Vec2 choices = draw(kChoicesDraw), random = draw(kDirectionDraw);
    if (choices.x < glass.chance) {
      const Vec3 direction = glass.sample(bsdf, up, choices.x / glass.chance, random);
      // No shadow ray finds light through glass, so this ray has all the weight, as if it had been certain.
      go_on(dot(direction, up) > 0 ? origin : leaving(-up), direction, glass.tint / glass.chance, kInfinity,
            choices.y, up, out.next);
      return;
    }
    const Vec3 direction = unit(bsdf.sample((choices.x - glass.chance) / (1 - glass.chance), random));
    const float density = bsdf.density(direction) * (1 - glass.chance);
    if (density > 0 && dot(direction, up) > 0)
      go_on(origin, direction, bsdf.evaluate(direction) / density, density, choices.y, up, out.next);
  }

 private:
  enum Draw : u8 { kLightDraw, kDirectionDraw, kChoicesDraw, kDrawsPerVertex };
  static constexpr u32 kFirstRouletteBounce = 2;

  TL_INLINE Vec2 draw(Draw which) const {
    return path_.sampler.square(kPixelDraw + 1 + wave_.bounce * kDrawsPerVertex + which);
  }

  TL_INLINE LightReceiver receiver() const { return {ray_.origin, path_.receiver_normal}; }

  TL_INLINE float cone_width() const { return path_.cone_width + path_.cone_spread * hit_.t; }

  // A circle with the area of the cone's cut through the triangle: Akenine-Möller et al. 2019, "Texture Level
  // of Detail Strategies for Real-Time Ray Tracing".
  TL_INLINE Footprint footprint(const Triangle& triangle) const {
    const float cosine = fabsf(dot(unit_at_any_scale(triangle.normal()), ray_.direction));
    const float width = cone_width() * inverse_sqrt(max_of(cosine, 0.01f));
    const auto along_edge = [&](int corner) {
      return width * inverse_sqrt(max_of(length_squared(triangle.v[corner] - triangle.v[0]), 1e-37f));
    };
    return {{hit_.u, hit_.v}, {along_edge(1), 0}, {0, along_edge(2)}};
  }

  TL_INLINE void begin_result(Vec3 radiance, Coverage coverage) const {
    wave_.results[ray_.tag] = {radiance, coverage};
  }

  // `light_density` is that with which sample_light would have found the same light.
  TL_INLINE void add_to_result(Vec3 radiance, float light_density) const {
    wave_.results[ray_.tag].radiance +=
        path_.throughput * radiance * mis_weight(path_.density, light_density);
  }

  TL_INLINE void leave_scene() const {
    if (wave_.bounce == 0 && context_.film.background.kind != BackgroundKind::environment)
      return begin_result(Vec3(0), Coverage::none);
    const Vec3 radiance = context_.scene.environment.radiance(ray_.direction);
    if (wave_.bounce == 0) return begin_result(radiance, Coverage::lit);
    if (largest(radiance) > 0)
      add_to_result(radiance, context_.lights.density_of_environment(receiver(), ray_.direction));
  }

  // The light that the surface itself sends along the ray.
  TL_INLINE void collect(const Element& element, const Surface& surface) const {
    if (wave_.bounce == 0) {
      return begin_result(surface.is_unlit ? surface.base_color : surface.emission,
                          surface.is_unlit ? Coverage::unlit : Coverage::lit);
    }
    if (surface.is_unlit) return add_to_result(surface.base_color, 0);
    const Material& material = *surface.material;
    if (largest(material.emission) > 0 && (surface.is_front || material.double_sided || context_.two_sided)) {
      // Unfiltered, as sample_light sees it: the two ways must weigh the same light.
      add_to_result(emission_at(context_.scene, element, {{hit_.u, hit_.v}, {0, 0}, {0, 0}}),
                    context_.lights.density_of_emitter(receiver(), hit_, ray_.direction));
    }
  }

  TL_INLINE void sample_light(const Bsdf& bsdf, float bsdf_chance, Vec3 origin, Vec3 normal,
                              Offspring<ShadowState>& shadow) const {
    const LightSample sample =
        context_.lights.sample(context_.scene, {origin, normal}, draw(kLightDraw), context_.two_sided);
    if (!(largest(sample.light) > 0 && dot(sample.direction, normal) > 0)) return;
    const Vec3 light = path_.throughput * sample.light * bsdf.evaluate(sample.direction) *
                       mis_weight(sample.density, bsdf.density(sample.direction) * bsdf_chance);
    // It stops a little short, since a point light may lie right on a surface.
    shadow = {
        largest(light) > 0, {origin, sample.distance * (1 - 0x1p-16f), sample.direction, ray_.tag}, {light}};
  }

  TL_INLINE void go_on(Vec3 origin, Vec3 direction, Vec3 weight, float density, float random, Vec3 up,
                       Offspring<PathState>& next) const {
    const Vec3 throughput = path_.throughput * weight;
    if (!(largest(throughput) > 0)) return;

    // Russian roulette. The square root spares dim paths, which in a dark room may be all there is.
    const float survival = wave_.bounce < kFirstRouletteBounce ? 1 : min_of(sqrtf(largest(throughput)), 1.0f);
    // The less likely the direction, the wider the lobe that this ray stands for.
    const float lobe_spread = 0.125f * context_.footprint_scale * inverse_sqrt(max_of(density, 0.1f));
    next = {random < survival,
            {origin, kInfinity, direction, ray_.tag},
            {throughput / survival, density, cone_width(), max_of(path_.cone_spread, lobe_spread),
             path_.sampler, up}};
  }

  const PathContext& context_;
  const Wave& wave_;
  Ray ray_;
  PathState path_;
  Hit hit_;
};

}  // namespace twinlight
