// The rays that a path sends on from a surface. Every device runs these functions, whatever its schedule.
#pragma once

#include "shading/bsdf_sampler.h"
#include "trace/departure.h"
#include "trace/nearest_level_sampler.h"
#include "trace/path_hit.h"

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
  Offspring<ShadowState> shadow, occlusion;
};

/// A hybrid path goes on only along the sharp lobes. The soft ones get an occlusion ray, which sees the
/// environment or nothing.
template <bool kLayers, bool kHybrid>
class PathVertex : PathHit<kLayers> {
 public:
  TL_INLINE PathVertex(const PathContext& context, const Wave& wave, u32 index)
      : Base(context, wave, index) {}

  TL_INLINE void scatter(Scattered& out) {
    this->meet_sized_lights();
    if (hit_.id == kNone) return this->leave_scene();
    const SceneView& scene = context_.scene;
    const Element element(scene, hit_.id);
    const Triangle triangle = element.in_world(scene);
    const u32 material_index = element.primitive(scene).material;
    const Material& material = scene.materials[material_index];
    const bool is_front =
        (dot(triangle.normal(), ray_.direction) < 0) != bool(scene.objects[element.object].is_mirrored);
    this->cross_volume(material, is_front);
    this->meet_emitter(element, material, is_front);
    if (!this->is_first() && !material.unlit && !may_go_on(material)) return;

    const PathTextures textures = {scene.textures};
    const Point point = {scene, textures, element, this->footprint(triangle)};
    const Surface surface = point.template surface<kLayers>(triangle, -ray_.direction);
    wave_.guides.note(this->for_guides(), surface);
    if (this->is_first())
      this->begin_result(surface.is_unlit ? surface.base_color : surface.emission,
                         surface.is_unlit ? Coverage::unlit : Coverage::lit);
    else if (surface.is_unlit)
      this->add_to_result(surface.base_color);
    if (surface.is_unlit || !context_.film.wants_color()) return;

    const BsdfSampler bsdf(surface, -ray_.direction, scene.albedo_table);
    const bool takes_light_from_behind =
        !bsdf.glass().is_smooth && !(kHybrid && bsdf.glass().is_solid && is_front);
    const Place place = {Departure(triangle, {hit_.u, hit_.v}, surface.geometric_normal,
                                   point.bulge(triangle, surface.geometric_normal)),
                         takes_light_from_behind ? Vec3(0) : surface.smooth_normal, material_index};
    if (bounce() > context_.bounces) {  // this ray only looks for light
      if (kLayers && is_pane(surface))
        go_on(bsdf, place, {ray_.direction, bsdf.glass().tint, kInfinity, true}, 0, out.next);
      return;
    }
    if (bsdf.has_density()) sample_light(bsdf, place, out.shadow);
    if (bounce() == context_.bounces && !context_.lights.can_be_met && !(kLayers && is_pane(surface))) return;
    const Vec2 choices = draw(kChoicesDraw);
    if (kHybrid) sample_occlusion(bsdf, place, choices.x, out.occlusion);
    go_on(bsdf, place, bsdf.sample<kFollowed>(choices.x, draw(kDirectionDraw)), choices.y, out.next);
  }

 private:
  using Base = PathHit<kLayers>;
  using Base::context_;
  using Base::hit_;
  using Base::path_;
  using Base::ray_;
  using Base::wave_;
  using PathTextures = std::conditional_t<kLayers, CalledNearestLevelSampler, NearestLevelSampler>;
  using Point = SurfacePoint<PathTextures>;

  enum Draw : u8 { kLightDraw, kDirectionDraw, kChoicesDraw, kOcclusionDraw, kShadingDraw, kDrawsPerVertex };
  static constexpr Lobes kFollowed = kHybrid ? Lobes::sharp : Lobes::all;
  static constexpr u32 kFirstRouletteBounce = kHybrid ? 1 : 2;

  struct Place {
    Departure departure;
    Vec3 receiver_normal;
    u32 material;

    TL_INLINE LightReceiver receiver() const { return {departure.above(), receiver_normal}; }
    /// Whether sample_light can find light in this direction.
    TL_INLINE bool receives(Vec3 direction) const { return dot(direction, receiver_normal) >= 0; }
  };

  TL_INLINE u32 bounce() const { return kLayers ? wave_.step - path_.panes : wave_.step; }

  TL_INLINE Vec2 draw(Draw which) const {
    return path_.sampler.square(kPixelDraw + 1 + wave_.step * kDrawsPerVertex + which);
  }

  // Russian roulette. The square root spares dim paths, which in a dark room may be all there is.
  static TL_INLINE bool survives(Vec3& throughput, float random) {
    const float chance = min_of(sqrtf(largest(throughput)), 1.0f);
    throughput *= 1 / chance;
    return random < chance;
  }

  // Most of hybrid's reflections are faint, and not worth lighting each time.
  TL_INLINE bool may_go_on(const Material& material) {
    if (bounce() > context_.bounces) return kLayers && material.is_glass() && !material.has_volume();
    return !kHybrid || bounce() != 1 || survives(path_.throughput, draw(kShadingDraw).x);
  }

  TL_INLINE void sample_light(const BsdfSampler& bsdf, const Place& place,
                              Offspring<ShadowState>& shadow) const {
    const LightSample sample =
        context_.lights.sample(context_.scene, place.receiver(), draw(kLightDraw), context_.two_sided);
    if (!(largest(sample.light) > 0 && place.receives(sample.direction))) return;
    const auto weighed = [&](Response lobes) {
      return lobes.value * mis_weight(sample.density, lobes.density);
    };
    Vec3 reflected = weighed(bsdf.respond<kFollowed>(sample.direction));
    if (kHybrid) {
      const Response soft = bsdf.respond<Lobes::soft>(sample.direction);
      reflected += sample.is_environment ? weighed(soft) : soft.value;
    }
    const bool is_transmitted = kLayers && !bsdf.is_reflected(sample.direction);
    Vec3 light = path_.throughput * sample.light * reflected;
    if (const u32 volume = volume_after(bsdf, place, is_transmitted);
        volume != kNone && sample.distance < kInfinity)
      light *= unabsorbed(context_.scene.materials[volume], sample.distance);
    shadow = {largest(light) > 0,
              place.departure.ray_to(sample.direction, sample.distance, is_transmitted, ray_.tag),
              {light}};
  }

  TL_INLINE void sample_occlusion(const BsdfSampler& bsdf, const Place& place, float choice,
                                  Offspring<ShadowState>& occlusion) const {
    const BsdfSample sample = bsdf.sample<Lobes::soft>(choice, draw(kOcclusionDraw));
    const float light_density = place.receives(sample.direction) ? context_.lights.density_of_environment(
                                                                       place.receiver(), sample.direction)
                                                                 : 0;
    const Vec3 light = path_.throughput * sample.weight *
                       context_.scene.environment.radiance(sample.direction) *
                       mis_weight(sample.density, light_density);
    occlusion = {largest(light) > 0, place.departure.ray(sample.direction, false, ray_.tag), {light}};
  }

  TL_INLINE u32 volume_after(const BsdfSampler& bsdf, const Place& place, bool is_transmitted) const {
    if (!kLayers) return kNone;
    if (!bsdf.glass().is_solid) return path_.volume;
    if (is_transmitted) return bsdf.glass().is_inside ? kNone : place.material;
    return bsdf.glass().is_inside ? place.material : path_.volume;
  }

  TL_INLINE void go_on(const BsdfSampler& bsdf, const Place& place, const BsdfSample& sample, float random,
                       Offspring<PathState>& next) const {
    PathState& path = next.state = path_;
    path.throughput *= sample.weight;
    next.exists = largest(path.throughput) > 0;
    next.ray = place.departure.ray(sample.direction, kLayers && sample.is_transmitted, ray_.tag);
    path.cone_width = this->cone_width();
    if (kLayers && sample.is_transmitted && bsdf.glass().is_smooth && !bsdf.glass().is_solid) {
      // Shadow rays pass a pane too, so this ray still competes with that of the surface before.
      path.beyond_receiver += hit_.t;
      path.panes = min_of<u16>(path.panes + 1, kFreePanes);
      return;
    }
    if (bounce() >= kFirstRouletteBounce) next.exists &= survives(path.throughput, random);
    path.density = place.receives(sample.direction) ? sample.density : kInfinity;
    path.receiver_normal = PackedNormal::of(place.receiver_normal), path.beyond_receiver = 0;
    path.volume = volume_after(bsdf, place, sample.is_transmitted);
    // The less likely the direction, the wider the lobe that this ray stands for.
    path.cone_spread = max_of(path.cone_spread,
                              0.125f * context_.footprint_scale * inverse_sqrt(max_of(sample.density, 0.1f)));
  }
};

}  // namespace twinlight
