// Picks the directions in which a material scatters: a lobe by its albedo, then a direction by that lobe.
#pragma once

#include "shading/glass.h"

namespace twinlight {

enum class Lobes : u8 {
  soft,   // diffuse and sheen
  sharp,  // reflection and glass
  all
};

struct BsdfSample {
  Vec3 direction = {0, 0, 1};  // of unit length
  Vec3 weight = {0, 0, 0};     // the BSDF times the cosine, over the density; zero if there is no direction
  float density = 0;           // per solid angle; infinite through smooth glass
  bool is_transmitted = false;
};

class BsdfSampler {
 public:
  TL_INLINE BsdfSampler(const Surface& surface, Vec3 to_viewer, const AlbedoTable& table)
      : bsdf_(surface, to_viewer, table),
        up_(surface.geometric_normal),
        has_glass_(surface.is_layered && surface.transmission > 0),
        smooth_normal_(has_glass_ ? up_ : surface.smooth_normal) {
    if (has_glass_) glass_ = Glass(surface, bsdf_, table), of_glass_ = largest(glass_.tint);
    if (glass_.is_inside) return;
    of_diffuse_ = largest(bsdf_.core.base_albedo), of_specular_ = largest(bsdf_.core.specular_albedo);
    if (bsdf_.has_sheen) of_sheen_ = largest(bsdf_.sheen.albedo);
    if (bsdf_.has_clearcoat) of_clearcoat_ = bsdf_.clearcoat.specular_albedo.x;
  }

  TL_INLINE const Glass& glass() const { return glass_; }
  /// Whether respond() can give anything.
  TL_INLINE bool has_density() const { return total<Lobes::all>() > (glass_.is_smooth ? of_glass_ : 0); }
  /// Whether light from this direction stays on the viewer's side. On a coarse mesh, that includes some from
  /// below the triangle.
  TL_INLINE bool is_reflected(Vec3 in) const { return dot(in, up_) > 0 || dot(in, smooth_normal_) > 0; }

  /// Leaves out smooth glass. The density is that of sample() with the same lobes.
  template <Lobes kLobes>
  TL_INLINE Response respond(Vec3 in) const {
    Response sum;
    const auto add = [&](float albedo, Vec3 value, float density) {
      sum.value += value, sum.density += albedo * density;
    };
    const Vec3 half = unit(in + bsdf_.core.out);
    const auto add_specular = [&](float albedo, const Bsdf& layer) {
      add(albedo, layer.specular(in, half),
          reflection_density(layer.alpha, layer.specular_normal, layer.cos_out, half));
    };
    const bool is_on_top = is_reflected(in);
    if (is_on_top && !glass_.is_inside) {
      const Bsdf& core = bsdf_.core;
      if (kLobes != Lobes::sharp)
        add(of_diffuse_, core.diffuse(in), saturate(dot(core.normal, in)) * (1 / kPi));
      if (kLobes != Lobes::sharp && bsdf_.has_sheen && dot(core.specular_normal, in) > 0)
        add(of_sheen_, bsdf_.sheen.evaluate(core.specular_normal, in, half), 1 / (2 * kPi));
      if (kLobes != Lobes::soft) add_specular(of_specular_, core);
      if (kLobes != Lobes::soft && bsdf_.has_clearcoat) add_specular(of_clearcoat_, bsdf_.clearcoat);
    }
    if (kLobes != Lobes::soft && !glass_.is_smooth) {
      const Response through = glass_.respond(in, !is_on_top);
      add(of_glass_, through.value, through.density);
    }
    return {sum.value, sum.density / max_of(total<kLobes>(), 1e-30f)};
  }

  template <Lobes kLobes>
  TL_INLINE BsdfSample sample(float choice, Vec2 random) const {
    if (!(total<kLobes>() > 0)) return {};
    choice *= total<kLobes>();
    const auto picks = [&](float albedo) { return (choice -= albedo) < 0; };
    const Bsdf& core = bsdf_.core;
    Glass::Sample picked = {core.out, false};
    if (kLobes != Lobes::soft && has_glass_ && picks(of_glass_)) {
      picked = glass_.sample(choice / of_glass_ + 1, random);
      if (glass_.is_smooth) return through_smooth_glass(picked, total<kLobes>());
    } else if (kLobes != Lobes::soft && bsdf_.has_clearcoat && picks(of_clearcoat_)) {
      picked.direction = sample_specular(bsdf_.clearcoat, random);
    } else if (kLobes != Lobes::sharp && bsdf_.has_sheen && picks(of_sheen_)) {
      picked.direction = Basis::around(core.specular_normal).to_world(on_sphere(1 - random.y, random.x));
    } else if (kLobes == Lobes::sharp || (kLobes == Lobes::all && picks(of_specular_))) {
      picked.direction = sample_specular(core, random);
    } else {
      picked.direction = Basis::around(core.normal).to_world(on_sphere(sqrtf(1 - random.y), random.x));
    }

    const Vec3 in = unit(picked.direction);
    if (is_reflected(in) == picked.is_transmitted) return {};
    const Response response = respond<kLobes>(in);
    if (!(response.density > 0)) return {};
    return {in, response.value * (1 / response.density), response.density, picked.is_transmitted};
  }

 private:
  template <Lobes kLobes>
  TL_INLINE float total() const {
    const float soft = bsdf_.has_sheen ? of_diffuse_ + of_sheen_ : of_diffuse_;
    const float sharp =
        has_glass_ || bsdf_.has_clearcoat ? of_specular_ + of_clearcoat_ + of_glass_ : of_specular_;
    return kLobes == Lobes::soft ? soft : kLobes == Lobes::sharp ? sharp : soft + sharp;
  }

  static TL_INLINE Vec3 sample_specular(const Bsdf& layer, Vec2 random) {
    return mirrored(layer.out, sample_facet(layer.alpha, layer.specular_normal, layer.out, random));
  }

  // What the shading normal would send to the wrong side is folded back, or coarse glass would have black
  // rims.
  TL_INLINE BsdfSample through_smooth_glass(Glass::Sample picked, float of_all) const {
    const bool is_astray = (dot(picked.direction, up_) < 0) != picked.is_transmitted;
    return {unit(is_astray ? -mirrored(picked.direction, up_) : picked.direction),
            glass_.tint * (of_all / of_glass_), kInfinity, picked.is_transmitted};
  }

  LayeredBsdf bsdf_;
  Glass glass_;
  Vec3 up_;
  bool has_glass_;
  Vec3 smooth_normal_;
  float of_diffuse_ = 0, of_sheen_ = 0, of_specular_ = 0, of_clearcoat_ = 0, of_glass_ = 0;  // albedos
};

}  // namespace twinlight
