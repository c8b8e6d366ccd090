// The end of one of a path's rays, and the light that is met on the way there.
#pragma once

#include "trace/wave.h"

namespace twinlight {

/// SIMD lanes hold rays that all miss, or all meet one primitive of one object.
template <Real F>
class PathHit {
 public:
  using Vector = Vec3Of<F>;
  using Mask = MaskOf<F>;

  /// `index` is in the current queue, also in the lanes that are not used.
  TL_INLINE PathHit(const PathContext& context, const Wave& wave, IndexOf<F> index, Mask is_used)
      : context_(context),
        wave_(wave),
        ray_(gather(wave.current.rays, index)),
        path_(gather(wave.current.states, index)),
        hit_(gather(wave.hits, index)),
        is_alive_(is_used) {}

  TL_INLINE void leave_scene() const {
    meet_sized_lights();
    for_each_guided([&](auto lane) { wave_.guides.note_miss(for_guides(lane)); });
    if (is_first() && context_.film.background.kind != BackgroundKind::environment)
      return begin_result(Vector(0.0f), Coverage::none);
    const Vector radiance = context_.scene.environment.radiance(ray_.direction);
    if (is_first()) return begin_result(radiance, Coverage::lit);
    if (any(largest(radiance) > 0))
      add_to_result(radiance * mis_weight(path_.density, context_.lights.density_of_environment(
                                                             receiver(), ray_.direction)));
  }

 protected:
  TL_INLINE bool is_first() const { return wave_.step == 0; }

  // A circle with the area of the cone's cut through the triangle: Akenine-Möller et al. 2019, "Texture Level
  // of Detail Strategies for Real-Time Ray Tracing".
  TL_INLINE FootprintOf<F> footprint(const TriangleOf<F>& triangle) const {
    const F cosine = abs_of(dot(unit_at_any_scale(triangle.normal()), ray_.direction));
    const F width = path_.cone_width_at(hit_.t) * inverse_sqrt(max_of(cosine, 0.01f));
    const auto along_edge = [&](int corner) {
      return width * inverse_sqrt(max_of(length_squared(triangle.v[corner] - triangle.v[0]), 1e-37f));
    };
    return {{hit_.u, hit_.v}, {along_edge(1), F(0.0f)}, {F(0.0f), along_edge(2)}};
  }

  TL_INLINE void for_each_guided(auto visit) const {
    for_each_lane(is_alive_ && wave_.guides.follow(wave_.step, path_.density), visit);
  }
  TL_INLINE GuideVertex for_guides(auto lane) const {
    return {lane(ray_.tag),         wave_.step,   lane(path_.density),
            lane(path_.throughput), lane(hit_.t), lane(ray_.direction)};
  }

  TL_INLINE void begin_result(Vector radiance, Coverage coverage) const {
    radiance *= path_.throughput;
    for_each_lane(is_alive_, [&](auto lane) { wave_.results[lane(ray_.tag)] = {lane(radiance), coverage}; });
  }

  TL_INLINE void add_to_result(Vector radiance) const {
    radiance *= path_.throughput;
    for_each_lane(is_alive_ && largest(radiance) > 0,
                  [&](auto lane) { wave_.results[lane(ray_.tag)].radiance += lane(radiance); });
  }

  TL_INLINE void meet_sized_lights() const {
    if (is_first() || !context_.lights.has_sized_lights) return;
    const auto along = [&](const LightReceiver& from, const Ray& ray, Vec2 reach_and_density) {
      return context_.lights.sized_lights_along(context_.scene, from, ray, reach_and_density.x,
                                                reach_and_density.y);
    };
    add_to_result(in_each_lane(is_alive_, along, receiver(), ray_, Vec2Of<F>(hit_.t, path_.density)));
  }

  TL_INLINE void meet_emitter(const Material& material, Mask is_front) const {
    if (is_first() || !material.glows()) return;
    const auto weighed = [&](const LightReceiver& from, const Ray& ray, const PathState& path, Hit hit) {
      hit.t += path.beyond_receiver();
      // Unfiltered, as the light sampler sees it: the two ways must weigh the same light.
      return emission_at(context_.scene, Element(context_.scene, hit.id), {{hit.u, hit.v}, {0, 0}, {0, 0}}) *
             mis_weight(path.density, context_.lights.density_of_emitter(from, hit, ray.direction));
    };
    const Mask shines = is_front || everywhere<F>(material.double_sided || context_.two_sided);
    add_to_result(in_each_lane(is_alive_ && shines, weighed, receiver(), ray_, path_, hit_));
  }

  const PathContext& context_;
  const Wave& wave_;
  RayOf<F> ray_;
  PathStateOf<F> path_;
  HitOf<F> hit_;
  Mask is_alive_;

 private:
  TL_INLINE LightReceiverOf<F> receiver() const {
    return {ray_.origin - ray_.direction * path_.beyond_receiver(), path_.receiver_normal,
            path_.receiver_gloss()};
  }
};

}  // namespace twinlight
