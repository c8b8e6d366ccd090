// The light of a glowing convex polygon, in closed form.
#pragma once

#include "shading/bsdf.h"

namespace twinlight {

struct AreaLight {
  static constexpr int kMostCorners = 12;

  Vec3 normal;  // it shines to this side, from which its corners run anticlockwise
  int corner_count;
  Vec3 radiance;
  float thickness;  // how far the triangles that it stands for rise above it
  Vec3 corners[kMostCorners];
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
TL_INLINE void for_each_visible_edge(const AreaLight& light, Vec3 position, const Basis& frame, Visit visit) {
  const auto corner = [&](int i) { return unit(frame.to_local(light.corners[i] - position)); };
  Vec3 from = corner(light.corner_count - 1), setting(0), rising(0);
  // One turn more than there are edges, for the stretch along the horizon.
  TL_NO_UNROLL
  for (int i = 0; i <= light.corner_count; ++i) {
    Vec3 start = setting, end = rising;
    if (i < light.corner_count) {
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
/// The diffuse part is exact. For the specular part, note that GGX is a cosine lobe once slopes are divided
/// by alpha (Heitz et al. 2016, "Real-Time Polygonal-Light Shading with Linearly Transformed Cosines"). So
/// the share of microfacets that mirror the light is the form factor of the polygon of its stretched half
/// vectors. The edges of that polygon are curved; each is split where it passes the highlight, which is where
/// it matters.
TL_INLINE Vec3 reflected_from(const AreaLight& light, Vec3 position, const Bsdf& bsdf) {
  const Basis frame = Basis::around(bsdf.normal);
  const Basis specular_frame = Basis::around(frame.to_local(bsdf.specular_normal));
  const Vec3 out = frame.to_local(bsdf.out), mirror = mirrored(out, specular_frame.z);
  const bool is_glossy = largest(bsdf.specular_albedo) > 0;
  const auto stretched_half = [&](Vec3 in) {
    const Vec3 half = specular_frame.to_local(in + out);
    return unit({half.x, half.y, max_of(half.z, 0.0f) * bsdf.alpha});
  };

  Vec3 flux(0), facets(0);
  for_each_visible_edge(light, position, frame, [&](Vec3 from, Vec3 to) {
    flux += edge_flux(from, to);
    if (!is_glossy) return;
    const Vec3 split = stretched_half(nearest_on_arc(from, to, mirror));
    facets += edge_flux(stretched_half(from), split) + edge_flux(split, stretched_half(to));
  });
  Vec3 sum = bsdf.base_albedo * max_of(flux.z, 0.0f);
  if (facets.z > 0) {
    // The rest of the lobe changes slowly, and is taken at the mean half vector. Over a light that fills the
    // sky a rough lobe averages a smaller cosine than the one at its middle.
    const Vec3 local_half = unit_at_any_scale({facets.x * bsdf.alpha, facets.y * bsdf.alpha, facets.z});
    const Vec3 half = frame.to_world(specular_frame.to_world(local_half));
    const float cos_in = saturate(dot(mirrored(bsdf.out, half), bsdf.specular_normal));
    const float mean_cosine = (1 + sqrtf(saturate(1 - length(flux)))) / 2;
    const Vec3 weight =
        bsdf.specular_weight(half, cos_in) * (4 * saturate(dot(half, bsdf.out)) / local_half.z);
    sum += min_of(weight * (facets.z * lerp(1.0f, mean_cosine, bsdf.alpha)), bsdf.specular_albedo);
  }
  return sum * light.radiance;
}

}  // namespace twinlight
