// Reading shadow maps: Williams 1978, "Casting Curved Shadows on Curved Surfaces".
#pragma once

#include "raster/visibility/canvas.h"

namespace twinlight {

/// A point that may lie in shadow, with the normal of its triangle on the side that is seen.
template <Real F>
struct Receiver {
  Vec3Of<F> position, normal;
  F bulge;  // see SurfacePoint
};

struct alignas(16) ShadowMap {
  /// Texels that each view keeps beyond what it must cover, for the filter.
  static constexpr int kMargin = 4;

  Viewpoint viewpoint;
  const float* nearness;
  int side;

  template <Real F>
  TL_INLINE MaskOf<F> covers(Vec3Of<F> position) const {
    const Vec3Of<F> p = viewpoint.axes.to_local(position - viewpoint.eye);
    const Vec2Of<F> reach = viewpoint.pixel_size(p.z) * (float(side) / 2 - kMargin);
    return abs_of(p.x) < reach.x && abs_of(p.y) < reach.y;
  }

  /// The share of light that arrives, filtered over 3 x 3 texels (Reeves et al. 1987, "Rendering Antialiased
  /// Shadows with Depth Maps"). No bias needs setting: each texel is compared with where the receiver's own
  /// plane is at that texel (Isidoro 2006, "Shadow Mapping: GPU-based Tips and Techniques"), and the plane is
  /// lifted by about a texel, which covers creases and rounding at any scale.
  template <Real F>
  TL_INLINE F visibility(const Receiver<F>& receiver) const {
    const Viewpoint& v = viewpoint;
    const Vec3Of<F> normal = v.axes.to_local(receiver.normal);
    Vec3Of<F> p = v.axes.to_local(receiver.position - v.eye);
    const F facing = v.is_orthographic ? normal.z : dot(normal, p) / p.z;  // negative towards the light
    const Vec2Of<F> texel = v.pixel_size(abs_of(p.z));
    const F rounding = 2e-6f * (largest(abs_of(receiver.position)) + (v.is_orthographic ? F(v.far) : p.z));
    // Only a facet that is turned from the light, or nearly so, lies in the shadow of its own neighbours.
    p += normal * (1.25f * max_of(texel.x, texel.y) + rounding + receiver.bulge * saturate(1 + 10 * facing));

    const F scale = v.is_orthographic ? F(1.0f) : 1 / p.z, own = v.is_orthographic ? v.far - p.z : scale;
    // A plane that faces away has no slope to follow, and one at the very edge has an endless one.
    const F steepness = select(facing < 0, scale / min_of(facing, -0.02f), 0.0f);
    const Vec2Of<F> slope = Vec2Of<F>(normal) * v.inverse_focal * steepness;
    const F covered_by_lift = -0.75f * v.inverse_focal.x * steepness,
            per_allowance = min_of(v.focal.x, v.focal.y) / (2 * scale);

    const Vec2Of<F> at = Vec2Of<F>(p) * v.focal * scale + v.center;
    const float last = float(side) - 1.51f;
    const Vec2Of<F> held(clamp_to(at.x, 0.51f, last), clamp_to(at.y, 0.51f, last));
    const IntOf<F> x = round_to_int(held.x), y = round_to_int(held.y), middle = y * side + x;
    const Vec2Of<F> offset = held - Vec2Of<F>(to_float(x), to_float(y));
    const auto spline = [](int tap, F t) {
      return tap == 0 ? 0.75f - t * t : 0.5f * square(0.5f + float(tap) * t);
    };
    F lit = 0, total = 1e-20f;
    TL_UNROLL
    for (int dy = -1; dy <= 1; ++dy) {
      TL_UNROLL
      for (int dx = -1; dx <= 1; ++dx) {
        const F allowance = max_of(dot(slope, Vec2(dx, dy) - offset) - covered_by_lift, 0.0f);
        // At a grazing angle the next texel may be far ahead, and on the other side of a wall. It then has no
        // vote.
        const F weight = spline(dx, offset.x) * spline(dy, offset.y) *
                         clamp_to(1.5f - allowance * per_allowance, 1e-6f, 1.0f);
        lit += select(gather(nearness, middle + (dy * side + dx)) <= own + allowance, weight, 0.0f);
        total += weight;
      }
    }
    return lit / total;
  }
};

/// A light, or a point on one. Its maps are consecutive. The close-ups come first, and the first of them that
/// covers a receiver serves it. The others cover all that the light reaches: one map, or the faces of a cube
/// in the order +z, +x, -x, +y, -y, -z of the first one's axes. A source that shines to one side lacks the
/// last.
struct alignas(16) ShadowSource {
  u32 first_map, close_ups, faces;
  Vec3 normal = {0, 0, 0};  // of an area light at this point; zero if it shines all round
};

struct SourceRange {
  u32 first, count;
};

struct Shadows {
  const ShadowMap* local_maps = nullptr;
  /// First for each punctual light, then for the points on area lights. For a sun, `first_map` is only its
  /// number among the suns.
  const ShadowSource* sources = nullptr;
  const SourceRange* points_of_area_lights = nullptr;
  const ShadowMap* sun_maps = nullptr;
  const ShadowSource* suns = nullptr;  // for each view of the batch, each sun
  u32 sun_count = 0;

  TL_INLINE bool are_on() const { return sources; }

  /// Each of these gives the share of light that arrives, where `is_wanted` holds.
  template <Real F>
  TL_INLINE F of_light(u32 light, bool is_sun, int view, const Receiver<F>& receiver,
                       MaskOf<F> is_wanted) const {
    const ShadowSource& source = is_sun ? suns[view * sun_count + sources[light].first_map] : sources[light];
    return look_up(is_sun ? sun_maps : local_maps, source, receiver, is_wanted);
  }

  /// The mean over points on the light, each weighted by how much of the light from around it the surface
  /// would send on, which is `response(direction)`. Heitz et al. 2018, "Combining Analytic Direct
  /// Illumination and Stochastic Shadows".
  template <Real F, class Response>
  TL_INLINE F of_area_light(u32 light, const Receiver<F>& receiver, MaskOf<F> is_wanted,
                            Response response) const {
    const SourceRange points = points_of_area_lights[light];
    F lit = 0, total = 0;
    TL_NO_UNROLL
    for (u32 i = points.first; i < points.first + points.count; ++i) {
      F weight = 1;
      if (points.count > 1) {
        const Vec3Of<F> to_point = local_maps[sources[i].first_map].viewpoint.eye - receiver.position;
        const F inverse_distance = inverse_sqrt(length_squared(to_point) + 1e-30f);
        const Vec3Of<F> direction = to_point * inverse_distance;
        weight = (response(direction) + 1e-6f) *
                 max_of(-dot(Vec3Of<F>(sources[i].normal), direction), 1e-4f) * square(inverse_distance);
      }
      lit += weight * look_up(local_maps, sources[i], receiver, is_wanted);
      total += weight;
    }
    return lit / total;
  }

  template <Real F>
  static TL_INLINE IntOf<F> face_of(const ShadowMap* faces, u32 count, Vec3Of<F> position) {
    if (count == 1) return 0;
    Vec3Of<F> p = faces->viewpoint.axes.to_local(position - faces->viewpoint.eye);
    if (count == 5) p.z = max_of(p.z, 0.0f);
    const auto by_sign = [](F x, IntOf<F> positive, IntOf<F> negative) {
      return select(x < 0, negative, positive);
    };
    const Vec3Of<F> size = abs_of(p);
    return select(size.z >= max_of(size.x, size.y), by_sign(p.z, 0, 5),
                  select(size.x >= size.y, by_sign(p.x, 1, 2), by_sign(p.y, 3, 4)));
  }

  template <Real F>
  static TL_INLINE F look_up(const ShadowMap* maps, const ShadowSource& source, const Receiver<F>& receiver,
                             MaskOf<F> is_wanted) {
    maps += source.first_map;
    IntOf<F> which =
        face_of(maps + source.close_ups, source.faces, receiver.position) + int(source.close_ups);
    for (int i = int(source.close_ups) - 1; i >= 0; --i)
      which = select(maps[i].covers(receiver.position), IntOf<F>(i), which);
    F lit = 0;
    for_each_distinct(which, is_wanted, [&](u32 map, MaskOf<F> lanes) {
      lit = select(lanes, maps[map].visibility(receiver), lit);
    });
    return lit;
  }
};

}  // namespace twinlight
