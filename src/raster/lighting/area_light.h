// The light of a glowing polygon or ball, in closed form.
#pragma once

#include "raster/lighting/area_light_shape.h"
#include "shading/bsdf.h"

namespace twinlight {

/// The corners of a light as one point sees it. A ball is a hexagon of the same solid angle, or nearly.
class Outline {
 public:
  TL_INLINE Outline(const AreaLight& light, Vec3 position) : light_(light), position_(position) {
    if (!light.is_ball()) return;
    const Vec3 towards = light.center - position;
    facing_ = Basis::around(-unit(towards));
    const float radius_squared = light.area * (1 / kPi);
    // The circle around a hexagon has 1.21 times its area.
    const float spread = sqrtf(1.21f * radius_squared /
                               max_of(length_squared(towards) - radius_squared, 0.01f * radius_squared));
    facing_.x *= spread, facing_.y *= spread;
  }

  TL_INLINE int size() const { return light_.is_ball() ? 6 : light_.corner_count; }
  /// A direction of any length.
  TL_INLINE Vec3 operator[](int i) const {
    if (!light_.is_ball()) return light_.corners[i] - position_;
    const float sign = i < 3 ? 1 : -1;
    return facing_.to_world({sign * (i % 3 == 0   ? 1
                                     : i % 3 == 1 ? 0.5f
                                                  : -0.5f),
                             i % 3 == 0 ? 0 : sign * 0.8660254f, -1});
  }

 private:
  const AreaLight& light_;
  Vec3 position_;
  Basis facing_ = {};
};

/// An edge's share of the integral of direction over a spherical polygon, divided by pi. Its z is then the
/// form factor. Lambert 1760; Arvo 1995, "Analytic Methods for Simulated Light Transport".
TL_INLINE Vec3 edge_flux(Vec3 from, Vec3 to) {
  // The angle over its sine, from Abramowitz and Stegun's formula 4.4.45 for the arc cosine.
  const float cosine = dot(from, to), x = fabsf(cosine);
  const float acute =
      (((-0.0187293f * x + 0.074261f) * x - 0.2121144f) * x + 1.5707288f) * inverse_sqrt(1 + x);
  const float ratio = cosine >= 0 ? acute : kPi * inverse_sqrt(max_of(1 - x * x, 1e-7f)) - acute;
  return cross(to - from, from) * (ratio / (2 * kPi));  // the difference keeps a small light from cancelling
}

/// Calls visit(from, to) with unit vectors for each edge of the part of the light that is above the horizon.
template <class Visit>
TL_INLINE void for_each_visible_edge(const Outline& outline, const Basis& frame, Visit visit) {
  const auto corner = [&](int i) { return unit(frame.to_local(outline[i])); };
  Vec3 from = corner(outline.size() - 1), setting(0), rising(0);
  // One turn more than there are edges, for the stretch along the horizon.
  TL_NO_UNROLL
  for (int i = 0; i <= outline.size(); ++i) {
    Vec3 start = setting, end = rising;
    if (i < outline.size()) {
      start = from, end = from = corner(i);
      if (start.z <= 0 && end.z <= 0) continue;
      if (start.z <= 0) start = rising = unit(start * end.z - end * start.z);
      if (end.z < 0 || (end.z == 0 && start.z > 0)) end = setting = unit(end * start.z - start * end.z);
    }
    if (start != end) visit(start, end);
  }
}

/// The point of a short arc that is nearest to a direction.
TL_INLINE Vec3 nearest_on_arc(Vec3 from, Vec3 to, Vec3 direction) {
  const Vec3 edge = to - from, across = cross(from, edge);
  const float past_start = max_of(dot(cross(from, direction), across), 0.0f);
  const float before_end = max_of(dot(cross(direction, to), across), 0.0f);
  return unit(from + edge * (past_start / max_of(past_start + before_end, 1e-30f)));
}

/// What the surface sends to the viewer of the light, if nothing is in between.
///
/// The diffuse part is exact. For the specular part, note that the visible normals of GGX are a cosine lobe
/// once slopes are divided by alpha (Heitz 2018, "Sampling the GGX Distribution of Visible Normals"). So the
/// share of them that mirror the light is a form factor too: that of the polygon of its stretched half
/// vectors.
TL_INLINE Vec3 reflected_from(const AreaLight& light, Vec3 position, const Bsdf& bsdf) {
  const Basis frame = Basis::around(bsdf.normal);
  const Basis specular_frame = Basis::around(frame.to_local(bsdf.specular_normal));
  const Vec3 out = frame.to_local(bsdf.out), mirror = mirrored(out, specular_frame.z);
  const auto stretched_half = [&](Vec3 in) {
    const Vec3 half = specular_frame.to_local(in + out);
    return unit({half.x, half.y, max_of(half.z, 0.0f) * bsdf.alpha});
  };
  // That polygon's edges are curved, so they are followed in steps of 20 degrees.
  const auto facets_along = [&](Vec3 at, Vec3 end) {
    constexpr float kCosine = 0.9397f, kSine = 0.342f;
    Vec3 facets(0), half = stretched_half(at);
    TL_NO_UNROLL
    for (int steps_left = 9; steps_left > 0; --steps_left) {
      if (dot(at, end) >= kCosine) steps_left = 1;
      at = steps_left == 1 ? end : at * kCosine + unit(end - at * dot(at, end)) * kSine;
      const Vec3 next = stretched_half(at);
      facets += edge_flux(half, next), half = next;
    }
    return facets;
  };

  Vec3 flux(0), facets(0);
  for_each_visible_edge(Outline(light, position), frame, [&](Vec3 from, Vec3 to) {
    flux += edge_flux(from, to);
    if (largest(bsdf.specular_albedo) == 0) return;
    // The steps start where the edge passes the highlight, which is where it must be right.
    const Vec3 start = nearest_on_arc(from, to, mirror);
    facets += facets_along(start, to) - facets_along(start, from);
  });
  Vec3 sum = bsdf.base_albedo * max_of(flux.z, 0.0f);
  const Vec3 stretched_out = unit(specular_frame.to_local(out) * Vec3(bsdf.alpha, bsdf.alpha, 1));
  if (const float share = dot(facets, stretched_out) * 2 / (1 + stretched_out.z); share > 0) {
    // Fresnel and shadowing change slowly, and are taken at the mean half vector. Over a light that fills the
    // sky, a rough lobe averages a smaller cosine than the one at its middle; that factor is empirical.
    const Vec3 half =
        frame.to_world(specular_frame.to_world(unit_at_any_scale(facets * Vec3(bsdf.alpha, bsdf.alpha, 1))));
    const float mean_cosine = square((1 + sqrtf(saturate(1 - length(flux)))) / 2);
    const float cos_in = saturate(dot(mirrored(bsdf.out, half), bsdf.specular_normal)) *
                         lerp(1.0f, mean_cosine, sqrtf(bsdf.alpha));
    const Vec3 weight =
        bsdf.specular_weight(half, cos_in) / reflection_density_factor(bsdf.alpha, bsdf.cos_out);
    sum += min_of(weight * share, bsdf.specular_albedo);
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
  const auto exactly = [&](Vec3 point, const Bsdf& own) { return reflected_from(light, point, own); };
  return lerp(as_point, in_each_lane(is_near, exactly, position, bsdf), exact_share);
}

}  // namespace twinlight
