// Picks the directions in which a material scatters: a lobe by its albedo, then a direction by that lobe.
#pragma once

#include "shading/glass.h"
#include "shading/gloss.h"

namespace twinlight {

enum class Lobes : u8 {
  soft,   // diffuse, sheen and translucency
  sharp,  // reflection and glass
  all
};

template <Real F>
struct BsdfSampleOf {
  Vec3Of<F> direction;  // of unit length
  Vec3Of<F> weight;     // the BSDF times the cosine, over the density; zero if there is no direction
  F density;            // per solid angle; infinite through smooth glass
  bool is_transmitted = false;
};
using BsdfSample = BsdfSampleOf<float>;

/// With `kLayers` it takes any material, but no SIMD lanes.
template <Real F, bool kLayers>
class BsdfSamplerOf {
 public:
  using Vector = Vec3Of<F>;

  TL_INLINE BsdfSamplerOf(const SurfaceOf<F>& surface, Vector to_viewer, const AlbedoTable& table)
      : bsdf_(surface, to_viewer, table),
        up_(surface.geometric_normal),
        smooth_normal_(surface.smooth_normal),
        of_diffuse_(largest(bsdf_.core.base_albedo)),
        of_specular_(largest(bsdf_.core.specular_albedo)) {
    if constexpr (kLayers) {
      of_sheen_ = largest(bsdf_.sheen.albedo);
      of_clearcoat_ = bsdf_.clearcoat.specular_albedo.x;
      if (bsdf_.is_translucent) {
        of_translucent_ = largest(bsdf_.translucent);
        smooth_normal_ = up_;
      }
      if (surface.transmission == 0) return;
      glass_ = Glass(surface, bsdf_, table);
      of_glass_ = largest(glass_.tint);
      smooth_normal_ = up_;
      if (glass_.is_inside) of_diffuse_ = of_specular_ = of_sheen_ = of_clearcoat_ = of_translucent_ = 0;
    }
  }

  TL_INLINE const Glass& glass() const { return glass_; }
  /// Whether it spreads light from behind.
  TL_INLINE bool sees_both_sides() const { return !glass_.is_smooth || of_translucent_ > 0; }
  /// Whether light from this direction stays on the viewer's side. On a coarse mesh, that includes some from
  /// below the triangle.
  TL_INLINE MaskOf<F> is_reflected(Vector in) const {
    return dot(in, up_) > 0 || dot(in, smooth_normal_) > 0;
  }

  TL_INLINE GlossOf<F> gloss() const {
    const auto narrowness = [](F alpha) { return saturate((0.7f - alpha) * 3); };
    F glossy = of_specular_ * narrowness(bsdf_.core.alpha);
    if constexpr (kLayers) glossy += of_clearcoat_ * narrowness(bsdf_.clearcoat.alpha);
    return {mirrored(bsdf_.core.out, bsdf_.core.specular_normal), glossy, total<Lobes::all>() - glossy};
  }

  /// Leaves out smooth glass. The density is that of sample() with the same lobes.
  template <Lobes kLobes>
  TL_INLINE ResponseOf<F> respond(Vector in) const {
    ResponseOf<F> sum;
    const auto add = [&](F albedo, Vector value, F density) {
      sum.value += value;
      sum.density += albedo * density;
    };
    const BsdfOf<F>& core = bsdf_.core;
    const Vector half = unit(in + core.out);
    const auto add_specular = [&](F albedo, const BsdfOf<F>& layer) {
      add(albedo, layer.specular(in, half), layer.specular_density(half));
    };
    if (kLobes != Lobes::sharp)
      add(of_diffuse_, core.diffuse(in), saturate(dot(core.normal, in)) * (1 / kPi));
    if (kLobes != Lobes::soft) add_specular(of_specular_, core);
    if constexpr (kLayers) {
      if (kLobes != Lobes::sharp && bsdf_.has_sheen && dot(core.specular_normal, in) > 0)
        add(of_sheen_, bsdf_.sheen.evaluate(core.specular_normal, in, half), 1 / (2 * kPi));
      if (kLobes != Lobes::soft && bsdf_.has_clearcoat) add_specular(of_clearcoat_, bsdf_.clearcoat);
    }
    const MaskOf<F> is_on_top = is_reflected(in), counts = is_on_top && everywhere<F>(!glass_.is_inside);
    sum = {select(counts, sum.value, Vector(0.0f)), select(counts, sum.density, 0.0f)};
    if constexpr (kLayers && kLobes != Lobes::soft) {
      const Response through = glass_.is_smooth ? Response() : glass_.respond(in, !is_on_top);
      add(of_glass_, through.value, through.density);
    }
    if constexpr (kLayers && kLobes != Lobes::sharp) {
      const float density = saturate(-dot(core.normal, in)) * (1 / kPi);
      if (of_translucent_ > 0 && !is_on_top) add(of_translucent_, bsdf_.translucent * density, density);
    }
    return {sum.value, sum.density / max_of(total<kLobes>(), 1e-30f)};
  }

  /// `random.y` picks the lobe first, so that each lobe's samples are stratified. Only glass needs `spare`.
  template <Lobes kLobes>
  TL_INLINE BsdfSampleOf<F> sample(Vec2Of<F> random, float spare) const {
    F choice = random.y * total<kLobes>();
    Vector in;
    bool is_transmitted = false;
    if constexpr (kLayers) {
      const auto picks = [&](float albedo) {
        if (!(choice < albedo)) {
          choice -= albedo;
          return false;
        }
        random.y = choice / albedo;
        return true;
      };
      if (kLobes != Lobes::soft && picks(of_glass_)) {
        const Glass::Sample picked = glass_.sample(spare, random);
        if (glass_.is_smooth) return through_smooth_glass(picked, total<kLobes>());
        in = picked.direction;
        is_transmitted = picked.is_transmitted;
      } else if (kLobes != Lobes::sharp && picks(of_sheen_)) {
        in = Basis::around(bsdf_.core.specular_normal).to_world(on_sphere(1 - random.y, random.x));
      } else {
        const bool is_clearcoat = kLobes != Lobes::soft && picks(of_clearcoat_);
        is_transmitted = kLobes != Lobes::sharp && !is_clearcoat && picks(of_translucent_);
        const bool is_specular =
            is_clearcoat || (!is_transmitted && picks_specular<kLobes>(choice, random.y));
        in = sample_layer(is_clearcoat ? bsdf_.clearcoat : bsdf_.core, is_specular, random);
        if (is_transmitted) in = -in;
      }
    } else {
      const MaskOf<F> is_specular = picks_specular<kLobes>(choice, random.y);
      in = sample_layer(bsdf_.core, is_specular, random);
    }

    const ResponseOf<F> response = respond<kLobes>(in);
    const MaskOf<F> is_usable = response.density > 0 && is_reflected(in) != everywhere<F>(is_transmitted);
    return {in, select(is_usable, response.value * (1 / response.density), Vector(0.0f)),
            select(is_usable, response.density, 0.0f), is_transmitted};
  }

 private:
  template <Lobes kLobes>
  TL_INLINE F total() const {
    F soft = of_diffuse_, sharp = of_specular_;
    if constexpr (kLayers) {
      soft += of_sheen_ + of_translucent_;
      sharp += of_clearcoat_ + of_glass_;
    }
    return kLobes == Lobes::soft ? soft : kLobes == Lobes::sharp ? sharp : soft + sharp;
  }

  template <Lobes kLobes>
  TL_INLINE MaskOf<F> picks_specular(F choice, F& rest) const {
    const F of_specular = kLobes == Lobes::soft ? F(0.0f) : of_specular_;
    const MaskOf<F> is_specular = choice < of_specular || everywhere<F>(kLobes == Lobes::sharp);
    rest = saturate(select(is_specular, choice, choice - of_specular) /
                    select(is_specular, of_specular, of_diffuse_));
    return is_specular;
  }

  // Seen head-on, the facets of the roughest GGX surface are distributed as the cosine. So one piece of code
  // serves both lobes, and neither a warp nor SIMD lanes need part ways.
  static TL_INLINE Vector sample_layer(const BsdfOf<F>& layer, MaskOf<F> is_specular, Vec2Of<F> random) {
    if constexpr (kLayers)
      if (is_specular && layer.grain.exists())
        return unit(mirrored(layer.out, layer.grain.sample_facet(layer.specular_normal, layer.out, random)));
    const Vector facet = sample_facet(F(select(is_specular, layer.alpha, 1.0f)),
                                      select(is_specular, layer.specular_normal, layer.normal),
                                      select(is_specular, layer.out, layer.normal), random);
    return unit(select(is_specular, mirrored(layer.out, facet), facet));
  }

  // What the shading normal would send to the wrong side is folded back, or coarse glass would have black
  // rims.
  TL_INLINE BsdfSample through_smooth_glass(Glass::Sample picked, float of_all) const {
    const bool is_astray = (dot(picked.direction, up_) < 0) != picked.is_transmitted;
    return {unit(is_astray ? -mirrored(picked.direction, up_) : picked.direction),
            glass_.tint * (of_all / of_glass_), kInfinity, picked.is_transmitted};
  }

  LayeredBsdfOf<F> bsdf_;
  Vector up_, smooth_normal_;
  F of_diffuse_, of_specular_;  // albedos
  float of_sheen_ = 0, of_clearcoat_ = 0, of_glass_ = 0, of_translucent_ = 0;
  Glass glass_;
};
using BsdfSampler = BsdfSamplerOf<float, true>;

}  // namespace twinlight
