// The end of one of a path's rays, and the light that is met on the way there.
#pragma once

#include "shading/layered_bsdf.h"
#include "trace/wave.h"

namespace twinlight {

/// Without `kLayers`, no material of the scene is layered.
template <bool kLayers>
class PathHit {
 protected:
  TL_INLINE PathHit(const PathContext& context, const Wave& wave, u32 index)
      : context_(context),
        wave_(wave),
        ray_(wave.current.rays[index]),
        path_(wave.current.states[index]),
        hit_(wave.hits[index]) {}

  TL_INLINE bool is_first() const { return wave_.step == 0; }
  TL_INLINE float cone_width() const { return path_.cone_width + path_.cone_spread * hit_.t; }
  TL_INLINE GuideVertex for_guides() const {
    return {ray_.tag, wave_.step, path_.density, path_.throughput, hit_.t, ray_.direction};
  }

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
    wave_.results[ray_.tag] = {radiance * path_.throughput, coverage};
  }

  TL_INLINE void meet_sized_lights() const {
    if (is_first() || !context_.lights.has_sized_lights) return;
    add_to_result(
        context_.lights.sized_lights_along(context_.scene, receiver(), ray_, hit_.t, path_.density));
  }

  TL_INLINE void leave_scene() const {
    wave_.guides.note_miss(for_guides());
    if (is_first() && context_.film.background.kind != BackgroundKind::environment)
      return begin_result(Vec3(0), Coverage::none);
    const Vec3 radiance = context_.scene.environment.radiance(ray_.direction);
    if (is_first()) return begin_result(radiance, Coverage::lit);
    if (largest(radiance) > 0)
      add_to_result(radiance * mis_weight(path_.density, context_.lights.density_of_environment(
                                                             receiver(), ray_.direction)));
  }

  /// The back of a solid tells which volume the ray has crossed, even among nested ones. For other surfaces,
  /// the path remembers.
  TL_INLINE void cross_volume(const Material& material, bool is_front) {
    if (!kLayers) return;
    if (!is_front && material.is_glass() && material.has_volume())
      path_.throughput *= unabsorbed(material, hit_.t);
    else if (path_.volume != kNone)
      path_.throughput *= unabsorbed(context_.scene.materials[path_.volume], hit_.t);
  }

  TL_INLINE void meet_emitter(const Element& element, const Material& material, bool is_front) const {
    if (is_first() || largest(material.emission) == 0 ||
        !(is_front || material.double_sided || context_.two_sided))
      return;
    const Hit from_receiver = {hit_.t + path_.beyond_receiver, hit_.u, hit_.v, hit_.id};
    const float light_density = context_.lights.density_of_emitter(receiver(), from_receiver, ray_.direction);
    // Unfiltered, as the light sampler sees it: the two ways must weigh the same light.
    add_to_result(emission_at(context_.scene, element, {{hit_.u, hit_.v}, {0, 0}, {0, 0}}) *
                  mis_weight(path_.density, light_density));
  }

  TL_INLINE void add_to_result(Vec3 radiance) const {
    if (largest(radiance) > 0) wave_.results[ray_.tag].radiance += path_.throughput * radiance;
  }

  const PathContext& context_;
  const Wave& wave_;
  Ray ray_;
  PathState path_;
  Hit hit_;

 private:
  TL_INLINE LightReceiver receiver() const {
    return {ray_.origin - ray_.direction * path_.beyond_receiver, path_.receiver_normal.unpacked()};
  }
};

}  // namespace twinlight
