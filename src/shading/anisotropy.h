// GGX that is rougher in one direction, as brushed metal is: KHR_materials_anisotropy. The formulas are those
// of Heitz 2014, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs", section 5.4.
#pragma once

#include "shading/albedo_table.h"
#include "shading/microfacet.h"

namespace twinlight {

/// Every `normal` is the one that it was made with.
template <Real F>
struct GrainOf {
  using Vector = Vec3Of<F>;

  Vector rough_direction;
  Vec2Of<F> alphas;  // along that direction and across it; zero where there is no grain

  static TL_INLINE GrainOf of(Vector normal, Vector direction, F alpha, F strength) {
    const Vector level = unit(direction - normal * dot(normal, direction));
    return {select(length_squared(level) > 0.5f, level, BasisOf<F>::around(normal).x),
            {lerp(alpha, F(1.0f), square(strength)), alpha}};
  }

  TL_INLINE bool exists() const { return any(alphas.x > 0); }

  TL_INLINE F density(Vector normal, Vector half) const {
    const Vector h = frame(normal).to_local(half);
    const F spread = length_squared(Vector(h.x / alphas.x, h.y / alphas.y, h.z));
    return 1 / max_of(kPi * alphas.x * alphas.y * square(spread), 1e-30f);
  }

  /// As smith_term().
  TL_INLINE F masking(Vector normal, Vector direction, F cosine) const {
    return length(Vector(Vec2Of<F>(frame(normal).to_local(direction)) * alphas, cosine));
  }

  TL_INLINE Vector sample_facet(Vector normal, Vector out, Vec2Of<F> random) const {
    return sample_facet_in(frame(normal), alphas, out, random);
  }

  /// That of an even surface which loses as much light head-on. The last factor is fitted.
  TL_INLINE F even_alpha() const {
    const F along = square(alphas.x), across = square(alphas.y);
    return sqrt_of((along + across) / 2) * (1 - 0.06f * square(along - across));
  }

  /// As AlbedoTable::of_reflection. In all, it is that of the even surface at the angle with equal masking.
  TL_INLINE Vec2Of<F> albedo(Vector normal, Vector out, F cos_out, const AlbedoTable& table) const {
    const F alpha = even_alpha(), roughness = sqrt_of(alpha);
    const F sine = masking(normal, out, 0.0f) / alpha;
    const Vec2Of<F> shares = table.of_reflection(cos_out, roughness);
    const Vec2Of<F> all =
        table.of_reflection(cos_out * inverse_sqrt(square(cos_out) + square(sine)), roughness);
    return shares * ((all.x + all.y) / (shares.x + shares.y));
  }

  /// A normal that makes one look at a blurred environment seem stretched, by the extension's own rule.
  TL_INLINE Vector bent_normal(Vector normal, Vector out) const {
    const Vector across = frame(normal).y;
    const F strength = sqrt_of((alphas.x - alphas.y) / max_of(1 - alphas.y, 1e-6f));
    const F straight = square(square(1 - strength * (1 - sqrt_of(alphas.y))));
    return unit(lerp(out - across * dot(across, out), normal, max_of(straight, 1e-6f)));
  }

 private:
  TL_INLINE BasisOf<F> frame(Vector normal) const {
    return {rough_direction, cross(normal, rough_direction), normal};
  }
};

}  // namespace twinlight
