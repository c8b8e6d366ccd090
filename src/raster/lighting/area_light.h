// The light of a glowing polygon or ball, in closed form.
#pragma once

#include "raster/lighting/area_light_shape.h"
#include "shading/bsdf.h"

namespace twinlight {

/// The corners of a light as one point sees it. A ball is a hexagon of the same solid angle, or nearly.
template <Real F>
class Outline {
 public:
  TL_INLINE Outline(const AreaLight& light, Vec3Of<F> position) : light_(light), position_(position) {
    if (!light.is_ball()) return;
    const Vec3Of<F> towards = light.center - position;
    facing_ = BasisOf<F>::around(-unit(towards));
    const float radius_squared = light.area * (1 / kPi);
    // The circle around a hexagon has 1.21 times its area.
    const F spread = sqrt_of(1.21f * radius_squared /
                             max_of(length_squared(towards) - radius_squared, 0.01f * radius_squared));
    facing_.x *= spread;
    facing_.y *= spread;
  }

  TL_INLINE int size() const { return light_.is_ball() ? 6 : light_.corner_count; }
  /// A direction of any length.
  TL_INLINE Vec3Of<F> operator[](int i) const {
    if (!light_.is_ball()) return light_.corners[i] - position_;
    const float sign = i < 3 ? 1 : -1;
    const Vec2 corner = i % 3 == 0 ? Vec2(1, 0) : Vec2(i % 3 == 1 ? 0.5f : -0.5f, 0.8660254f);
    return facing_.to_world({sign * corner.x, sign * corner.y, -1.0f});
  }

 private:
  const AreaLight& light_;
  Vec3Of<F> position_;
  BasisOf<F> facing_ = {};
};

/// An edge's share of the integral of direction over a spherical polygon, divided by pi. Its z is then the
/// form factor. Lambert 1760; Arvo 1995, "Analytic Methods for Simulated Light Transport".
template <Real F>
TL_INLINE Vec3Of<F> edge_flux(Vec3Of<F> from, Vec3Of<F> to) {
  // The angle over its sine, from Abramowitz and Stegun's formula 4.4.45 for the arc cosine.
  const F cosine = dot(from, to), x = abs_of(cosine);
  F ratio = (((-0.0187293f * x + 0.074261f) * x - 0.2121144f) * x + 1.5707288f) * inverse_sqrt(1 + x);
  if (any(cosine < 0))
    ratio = select(cosine < 0, kPi * inverse_sqrt(max_of(1 - x * x, 1e-7f)) - ratio, ratio);
  return cross(to - from, from) *
         (ratio * (0.5f / kPi));  // the difference keeps a small light from cancelling
}

/// Calls visit(from, to, the lanes that have it) with unit vectors for each edge of the part of the light
/// that is above the horizon.
template <Real F, class Visit>
TL_INLINE void for_each_visible_edge(const Outline<F>& outline, const BasisOf<F>& frame, MaskOf<F> among,
                                     Visit visit) {
  const auto corner = [&](int i) { return unit(frame.to_local(outline[i])); };
  Vec3Of<F> from = corner(outline.size() - 1), setting(0.0f), rising(0.0f);
  // One turn more than there are edges, for the stretch along the horizon.
  TL_NO_UNROLL
  for (int i = 0; i <= outline.size(); ++i) {
    Vec3Of<F> start = setting, end = rising;
    MaskOf<F> shows = among;
    if (i < outline.size()) {
      start = from;
      end = from = corner(i);
      shows = among && (start.z > 0 || end.z > 0);
      const MaskOf<F> rises = shows && start.z <= 0, sets = shows && end.z <= 0;
      if (any(rises || sets)) {
        const Vec3Of<F> crossing = unit(start * abs_of(end.z) + end * abs_of(start.z));
        rising = select(rises, crossing, rising);
        start = select(rises, crossing, start);
        setting = select(sets, crossing, setting);
        end = select(sets, crossing, end);
      }
    }
    shows = shows && largest(abs_of(end - start)) > 0;
    if (any(shows)) visit(start, end, shows);
  }
}

/// The point of a short arc that is nearest to a direction.
template <Real F>
TL_INLINE Vec3Of<F> nearest_on_arc(Vec3Of<F> from, Vec3Of<F> to, Vec3Of<F> direction) {
  const Vec3Of<F> edge = to - from, across = cross(from, edge);
  const F past_start = max_of(dot(cross(from, direction), across), 0.0f);
  const F before_end = max_of(dot(cross(direction, to), across), 0.0f);
  return unit(from + edge * (past_start / max_of(past_start + before_end, 1e-30f)));
}

/// What the surface sends to the viewer of the light, if nothing is in between.
///
/// The diffuse part is exact. For the specular part, note that the visible normals of GGX are a cosine lobe
/// once slopes are divided by alpha (Heitz 2018, "Sampling the GGX Distribution of Visible Normals"). So the
/// share of them that mirror the light is a form factor too: that of the polygon of its stretched half
/// vectors.
template <Real F>
TL_INLINE Vec3Of<F> reflected_from(const AreaLight& light, Vec3Of<F> position, const BsdfOf<F>& bsdf,
                                   MaskOf<F> is_wanted) {
  using Vec = Vec3Of<F>;
  const auto frame = BasisOf<F>::around(bsdf.normal);
  const auto specular_frame = BasisOf<F>::around(frame.to_local(bsdf.specular_normal));
  const Vec out = frame.to_local(bsdf.out), mirror = mirrored(out, specular_frame.z), zero(0.0f);
  const auto stretched_half = [&](Vec in) {
    const Vec half = specular_frame.to_local(in + out);
    return unit(Vec(half.x, half.y, max_of(half.z, 0.0f) * bsdf.alpha));
  };
  // That polygon's edges are curved, so they are followed in steps of 20 degrees.
  const auto facets_along = [&](Vec at, Vec half, Vec end, MaskOf<F> goes_on) {
    constexpr float kCosine = 0.9397f, kSine = 0.342f;
    Vec facets = zero;
    TL_NO_UNROLL
    for (int steps_left = 8; any(goes_on); --steps_left) {
      const MaskOf<F> is_far = goes_on && dot(at, end) < kCosine && everywhere<F>(steps_left > 0);
      at = any(is_far) ? select(is_far, at * kCosine + unit(end - at * dot(at, end)) * kSine, end) : end;
      const Vec next = stretched_half(at);
      facets += select(goes_on, edge_flux(half, next), zero);
      half = next;
      goes_on = is_far;
    }
    return facets;
  };

  Vec flux = zero, facets = zero;
  for_each_visible_edge(Outline(light, position), frame, is_wanted, [&](Vec from, Vec to, MaskOf<F> shows) {
    flux += select(shows, edge_flux(from, to), zero);
    const MaskOf<F> shines = shows && largest(bsdf.specular_albedo) > 0;
    if (!any(shines)) return;
    // The steps start where the edge passes the highlight, which is where it must be right.
    const Vec start = nearest_on_arc(from, to, mirror), half = stretched_half(start);
    facets += facets_along(start, half, to, shines) - facets_along(start, half, from, shines);
  });
  Vec sum = bsdf.base_albedo * max_of(flux.z, 0.0f);
  const Vec stretch(bsdf.alpha, bsdf.alpha, 1.0f),
      stretched_out = unit(specular_frame.to_local(out) * stretch);
  if (const F share = dot(facets, stretched_out) * 2 / (1 + stretched_out.z); any(share > 0)) {
    // Fresnel and shadowing change slowly, and are taken at the mean half vector. Over a light that fills the
    // sky, a rough lobe averages a smaller cosine than the one at its middle; that factor is empirical.
    const Vec half = frame.to_world(specular_frame.to_world(unit_at_any_scale(facets * stretch)));
    const F mean_cosine = square((1 + sqrt_of(saturate(1 - length(flux)))) / 2);
    const F cos_in = saturate(dot(mirrored(bsdf.out, half), bsdf.specular_normal)) *
                     lerp(F(1.0f), mean_cosine, sqrt_of(bsdf.alpha));
    const Vec weight =
        bsdf.specular_weight(half, cos_in) / reflection_density_factor(bsdf.alpha, bsdf.cos_out);
    sum += select(share > 0, min_of(weight * share, bsdf.specular_albedo), zero);
  }
  return sum * light.radiance;
}

/// The same, but where a light is small beside the lobe's features, it is taken as a point at a fraction of
/// the cost.
template <Real F>
TL_INLINE Vec3Of<F> quickly_reflected_from(const AreaLight& light, Vec3Of<F> position, const BsdfOf<F>& bsdf,
                                           MaskOf<F> is_wanted) {
  const Vec3Of<F> towards = light.center - position, direction = unit(towards);
  const F distance_squared = length_squared(towards);
  const F off_highlight =
      length_squared(mirrored(bsdf.out, bsdf.specular_normal) - direction) + square(2 * bsdf.alpha);
  const F feature = select(largest(bsdf.specular_albedo) > 0, min_of(off_highlight, 1.0f), 1.0f);
  const F exact_share =
      saturate(10 * light.radius * inverse_sqrt(distance_squared * feature + 1e-30f) - 2.5f);

  const F cosine = light.is_ball() ? F(1.0f) : saturate(-dot(Vec3Of<F>(light.normal), direction));
  const F solid_angle =
      light.area * cosine / (distance_squared + (light.is_ball() ? 1e-30f : light.area * (1 / kPi)));
  const Vec3Of<F> as_point =
      select(exact_share < 1, bsdf.evaluate(direction) * light.radiance * solid_angle, Vec3Of<F>(0.0f));
  const MaskOf<F> is_near = is_wanted && exact_share > 0;
  if (!any(is_near)) return as_point;
  return lerp(as_point, reflected_from(light, position, bsdf, is_near), exact_share);
}

}  // namespace twinlight
