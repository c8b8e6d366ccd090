// The rays that a path sends on from a surface. Every device runs these functions, whatever its schedule.
#pragma once

#include "shading/bsdf_sampler.h"
#include "trace/departure.h"
#include "trace/nearest_level_sampler.h"
#include "trace/path_hit.h"

namespace twinlight {

/// A ray that a path may send on.
template <Real F, template <class> class State>
struct Offspring {
  MaskOf<F> exists = everywhere<F>(false);
  RayOf<F> ray;
  State<F> state;
};

template <Real F>
struct Scattered {
  Offspring<F, PathStateOf> next;
  Offspring<F, ShadowStateOf> shadow, occlusion;
};

/// Whether this one of the current rays needs a PathVertex with `kLayers`, which takes no SIMD lanes.
TL_INLINE bool needs_layers(const SceneView& scene, const Wave& wave, u32 index, const Element& element) {
  return scene.has_layers &&
         (element.primitive(scene).is_layered || wave.current.states[index].volume() != kNone);
}

/// A hybrid path goes on only along the sharp lobes. The soft ones get an occlusion ray, which sees the
/// environment or nothing.
template <Real F, bool kLayers, bool kHybrid>
class PathVertex : public PathHit<F> {
 public:
  using Base = PathHit<F>;
  using Base::Base;

  TL_INLINE void scatter(const ElementOf<F>& element, Scattered<F>& out) {
    const SceneView& scene = context_.scene;
    const TriangleOf<F> triangle = element.in_world(scene);
    const u32 material_index = element.primitive(scene).material;
    const Material& material = scene.materials[material_index];
    const Mask is_front = (dot(triangle.normal(), ray_.direction) < 0) !=
                          everywhere<F>(scene.objects[element.object].is_mirrored);
    this->meet_sized_lights();
    if constexpr (kLayers) cross_volume(material, is_front);
    this->meet_emitter(material, is_front);
    if (!this->is_first() && !material.unlit) is_alive_ = is_alive_ && is_worth_shading(material);
    if (!any(is_alive_)) return;

    const PathTextures textures = {scene.textures};
    const SurfacePoint<PathTextures, F> point = {scene, textures, element, this->footprint(triangle)};
    SurfaceOf<F> surface = point.template surface<kLayers>(triangle, -ray_.direction);
    collect(surface);
    if (surface.is_unlit || !context_.film.wants_color()) return;
    if constexpr (kLayers && !kHybrid) disperse(surface);

    const Vector up = surface.geometric_normal;
    Site site = {{surface, -ray_.direction, scene.albedo_table},
                 {triangle, {hit_.u, hit_.v}, up, point.bulge(triangle, up)},
                 surface.smooth_normal,
                 material_index};
    const Glass& glass = site.bsdf.glass();
    if constexpr (kLayers) {
      if (site.bsdf.sees_both_sides()) site.receiver_normal = Vector(0.0f);
      site.is_solid = material.has_volume() && (surface.transmission > 0 || surface.translucency > 0);
      site.is_inside = site.is_solid && !surface.is_front;
      if (bounce() > context_.bounces) {
        if (glass.is_pane()) pass_pane(site, glass.tint, out.next);
        return;
      }
    }
    site.gloss = context_.lights.environment.gloss_of(site.receiver_normal, site.bsdf.gloss());
    if (!(glass.is_inside && glass.is_smooth)) sample_light(site, out.shadow);

    // The ray after the last bounce only looks for light.
    if (!context_.lights.can_be_met && !glass.is_pane()) is_alive_ = is_alive_ && bounce() < context_.bounces;
    if (!any(is_alive_)) return;
    if (kHybrid) sample_occlusion(site, out.occlusion);
    float spare = 0;
    if constexpr (kLayers) spare = draw_one(kGlassDraw);
    go_on(site, site.bsdf.template sample<kFollowed>(draw(kDirectionDraw), spare), out.next);
  }

 private:
  using Base::context_;
  using Base::hit_;
  using Base::is_alive_;
  using Base::path_;
  using Base::ray_;
  using Base::wave_;
  using Vector = Vec3Of<F>;
  using Mask = MaskOf<F>;
  using PathTextures = std::conditional_t<kLayers, CalledNearestLevelSampler, NearestLevelSampler>;

  enum Draw : u8 {
    kLightDraw,
    kDirectionDraw,
    kGlassDraw,
    kRouletteDraw,
    kOcclusionDraw,
    kShadingDraw,
    kSoftDraw,
    kDrawsPerVertex
  };
  static constexpr Lobes kFollowed = kHybrid ? Lobes::sharp : Lobes::all;
  static constexpr int kFirstRouletteBounce = kHybrid ? 1 : 2;

  // All that is kept of the surface.
  struct Site {
    BsdfSamplerOf<F, kLayers> bsdf;
    Departure<F> departure;
    Vector receiver_normal;
    u32 material;
    IndexOf<F> gloss = 0;
    bool is_solid = false, is_inside = false;

    TL_INLINE LightReceiverOf<F> receiver() const { return {departure.above(), receiver_normal, gloss}; }
    /// Whether sample_light can find light in this direction.
    TL_INLINE Mask receives(Vector direction) const { return dot(direction, receiver_normal) >= 0; }
  };

  TL_INLINE IntOf<F> bounce() const { return int(wave_.step) - path_.panes(); }

  TL_INLINE u32 number_of(Draw which) const { return kPixelDraw + 1 + wave_.step * kDrawsPerVertex + which; }
  TL_INLINE Vec2Of<F> draw(Draw which) const { return path_.sampler.square(number_of(which)); }
  TL_INLINE F draw_one(Draw which) const { return path_.sampler.fraction(number_of(which)); }

  // Russian roulette. The square root spares dim paths, which in a dark room may be all there is. Hybrid has
  // few samples, so it gambles only with faint ones.
  TL_INLINE Mask survives(Vector& throughput, Mask is_at_risk, Draw which) const {
    if (!any(is_at_risk)) return everywhere<F>(true);
    const F worth = kHybrid ? 5 * largest(throughput) : sqrt_of(largest(throughput));
    const F chance = select(is_at_risk, min_of(worth, 1.0f), 1.0f);
    throughput *= 1 / chance;
    return draw_one(which) < chance;
  }

  TL_INLINE Mask is_worth_shading(const Material& material) {
    const bool may_be_pane = kLayers && material.is_thin_glass();
    const Mask goes_on = bounce() <= context_.bounces || everywhere<F>(may_be_pane);
    // Most of hybrid's reflections are faint, and not worth lighting each time.
    return kHybrid ? goes_on && survives(path_.throughput, bounce() == 1, kShadingDraw) : goes_on;
  }

  // The back of a solid tells which volume the ray has crossed, even among nested ones. For other surfaces,
  // the path remembers.
  TL_INLINE void cross_volume(const Material& material, bool is_front) {
    if (!is_front && material.is_glass() && material.has_volume())
      path_.throughput *= unabsorbed(material, hit_.t);
    else if (path_.volume() != kNone)
      path_.throughput *= unabsorbed(context_.scene.materials[path_.volume()], hit_.t);
  }

  TL_INLINE u32 volume_beyond(const Site& site, bool is_transmitted) const {
    if (site.is_solid && is_transmitted != site.is_inside) return site.material;
    return site.is_inside ? kNone : path_.volume();
  }

  // KHR_materials_dispersion gives red, green and blue an index each. The path goes on with one of them,
  // picked by its share, and so picks the same again at the next surface.
  TL_INLINE void disperse(Surface& surface) {
    const Material& glass = *surface.material;
    if (glass.dispersion == 0 || !glass.has_volume() || surface.transmission == 0) return;
    const Vec3 shares = path_.throughput;
    const float all = shares.x + shares.y + shares.z, choice = draw_one(kShadingDraw) * all;
    const int color = choice < shares.x ? 0 : choice < shares.x + shares.y || shares.z == 0 ? 1 : 2;
    path_.throughput = with_component(Vec3(0), color, all);
    surface.ior_shift = float(color - 1) * (glass.ior - 1) * glass.dispersion / 40;
  }

  TL_INLINE void collect(const SurfaceOf<F>& surface) const {
    this->for_each_guided([&](auto lane) {
      wave_.guides.note(this->for_guides(lane), lane(SeenSurfaceOf<F>::of(surface)), surface.is_unlit);
    });
    if (this->is_first())
      this->begin_result(surface.is_unlit ? surface.base_color : surface.emission,
                         surface.is_unlit ? Coverage::unlit : Coverage::lit);
    else if (surface.is_unlit)
      this->add_to_result(surface.base_color);
  }

  TL_INLINE void sample_light(const Site& site, Offspring<F, ShadowStateOf>& shadow) const {
    const LightSampleOf<F> sample = context_.lights.sample(context_.scene, site.receiver(), draw(kLightDraw),
                                                           context_.two_sided, is_alive_);
    const Mask arrives = is_alive_ && largest(sample.light) > 0 && site.receives(sample.direction);
    if (!any(arrives)) return;
    const ResponseOf<F> followed = site.bsdf.template respond<kFollowed>(sample.direction);
    Vector light = followed.value * mis_weight(sample.density, followed.density);
    Mask is_soft = everywhere<F>(false);
    if (kHybrid) {
      const ResponseOf<F> response = site.bsdf.template respond<Lobes::soft>(sample.direction);
      const Vector soft = response.value * F(select(sample.is_environment,
                                                    mis_weight(sample.density, response.density), 1.0f));
      light += soft;
      // The sharp lobes' own ray finds the light behind glass, so their share of this one must not.
      if (context_.scene.has_glass) is_soft = draw_one(kSoftDraw) * largest(light) < largest(soft);
    }
    light *= path_.throughput * sample.light;
    bool is_transmitted = false;
    if constexpr (kLayers) {
      is_transmitted = !site.bsdf.is_reflected(sample.direction);
      if (const u32 volume = volume_beyond(site, is_transmitted);
          volume != kNone && sample.distance < kInfinity)
        light *= unabsorbed(context_.scene.materials[volume], sample.distance);
    }
    shadow = {arrives && largest(light) > 0,
              site.departure.ray_to(sample.direction, sample.distance, is_transmitted, ray_.tag),
              ShadowStateOf<F>::of(light, is_soft)};
  }

  TL_INLINE void sample_occlusion(const Site& site, Offspring<F, ShadowStateOf>& occlusion) const {
    const BsdfSampleOf<F> sample = site.bsdf.template sample<Lobes::soft>(draw(kOcclusionDraw), 0);
    const F light_density =
        select(site.receives(sample.direction),
               context_.lights.density_of_environment(site.receiver(), sample.direction), 0.0f);
    const Vector light = path_.throughput * sample.weight *
                         context_.scene.environment.radiance(sample.direction) *
                         mis_weight(sample.density, light_density);
    occlusion = {is_alive_ && largest(light) > 0,
                 site.departure.ray(sample.direction, sample.is_transmitted, ray_.tag),
                 ShadowStateOf<F>::of(light, everywhere<F>(true))};
  }

  // Shadow rays pass a pane too, so this ray still competes with that of the surface before.
  TL_INLINE void pass_pane(const Site& site, Vec3 weight, Offspring<F, PathStateOf>& next) const {
    next = {largest(weight) > 0, site.departure.ray(ray_.direction, true, ray_.tag), path_};
    PathState& path = next.state;
    path.throughput *= weight;
    path.pass_pane(hit_.t);
    path.cone = path.cone_of(path.cone_width_at(hit_.t), path.cone_spread());
  }

  TL_INLINE void go_on(const Site& site, const BsdfSampleOf<F>& sample,
                       Offspring<F, PathStateOf>& next) const {
    if constexpr (kLayers)
      if (sample.density == kInfinity && site.bsdf.glass().is_pane())
        return pass_pane(site, sample.weight, next);
    Vector throughput = path_.throughput * sample.weight;
    const Mask carries_light = is_alive_ && largest(throughput) > 0;
    next.exists = carries_light && survives(throughput, bounce() >= kFirstRouletteBounce, kRouletteDraw);
    next.ray = site.departure.ray(sample.direction, sample.is_transmitted, ray_.tag);
    // The less likely the direction, the wider the lobe that this ray stands for.
    const F lobe_spread = 0.125f * context_.footprint_scale * inverse_sqrt(max_of(sample.density, 0.1f));
    next.state = {throughput,
                  select(site.receives(sample.direction), sample.density, kInfinity),
                  site.receiver_normal,
                  WordOf<F>(site.gloss),
                  path_.sampler,
                  path_.cone_of(path_.cone_width_at(hit_.t), max_of(path_.cone_spread(), lobe_spread)),
                  path_.glass};
    if constexpr (kLayers) next.state.set_volume(volume_beyond(site, sample.is_transmitted));
  }
};

}  // namespace twinlight
