// Reading shadow maps: Williams 1978, "Casting Curved Shadows on Curved Surfaces".
#pragma once

#include "raster/visibility/canvas.h"

namespace twinlight {

/// A point that may lie in shadow, with the normal of its triangle on the side that is seen.
template <Real F>
struct Receiver {
  Vec3Of<F> position, normal;
};

struct alignas(16) ShadowMap {
  /// Texels that each view keeps beyond what it must cover, for the filter.
  static constexpr int kMargin = 4;

  Viewpoint viewpoint;
  const float* nearness;
  int side;
  float last_depth;  // of a sun's cascade: it serves what the camera sees up to here

  /// The share of light that arrives, filtered over 3 x 3 texels (Reeves et al. 1987, "Rendering Antialiased
  /// Shadows with Depth Maps"). No bias needs setting: each texel is compared with where the receiver's own
  /// plane is at that texel (Isidoro 2006, "Shadow Mapping: GPU-based Tips and Techniques"), and the plane is
  /// lifted by about a texel, which covers creases and rounding at any scale.
  template <Real F>
  TL_INLINE F visibility(const Receiver<F>& receiver) const {
    const Viewpoint& v = viewpoint;
    const Vec3Of<F> normal = v.axes.to_local(receiver.normal);
    Vec3Of<F> p = v.axes.to_local(receiver.position - v.eye);
    const Vec2Of<F> texel = v.pixel_size(abs_of(p.z));
    const F rounding = 2e-6f * (largest(abs_of(receiver.position)) + (v.is_orthographic ? F(v.far) : p.z));
    p += normal * (1.25f * max_of(texel.x, texel.y) + rounding);

    const F scale = v.is_orthographic ? F(1.0f) : 1 / p.z, own = v.is_orthographic ? v.far - p.z : scale;
    const F facing = v.is_orthographic ? normal.z : dot(normal, p) * scale;
    // A plane that faces away has no slope to follow, and one at the very edge has an endless one.
    const Vec2Of<F> slope =
        Vec2Of<F>(normal) * v.inverse_focal * select(facing < 0, scale / min_of(facing, -0.02f), 0.0f);

    const Vec2Of<F> at = Vec2Of<F>(p) * v.focal * scale + v.center;
    const float last = float(side) - 1.51f;
    const Vec2Of<F> held(clamp_to(at.x, 0.51f, last), clamp_to(at.y, 0.51f, last));
    const IntOf<F> x = round_to_int(held.x), y = round_to_int(held.y), middle = y * side + x;
    const Vec2Of<F> offset = held - Vec2Of<F>(to_float(x), to_float(y));
    const auto weight = [](int tap, F t) {
      return tap == 0 ? 0.75f - t * t : 0.5f * square(0.5f + float(tap) * t);
    };
    F lit = 0;
    TL_UNROLL
    for (int dy = -1; dy <= 1; ++dy) {
      TL_UNROLL
      for (int dx = -1; dx <= 1; ++dx) {
        const F limit = own + max_of(dot(slope, Vec2(dx, dy) - offset), 0.0f);
        lit += select(gather(nearness, middle + (dy * side + dx)) <= limit,
                      weight(dx, offset.x) * weight(dy, offset.y), 0.0f);
      }
    }
    return lit;
  }
};

/// Consecutive maps.
struct MapRange {
  u32 first, count;
};

struct Shadows {
  const ShadowMap* local_maps = nullptr;
  /// Ranges of local_maps, first for each punctual light, then for the points on area lights. A sun has no
  /// local maps, and its `first` is its number among the suns.
  const MapRange* sources = nullptr;
  const MapRange* points_of_area_lights = nullptr;  // ranges of `sources`
  const ShadowMap* sun_maps = nullptr;
  const MapRange* cascades = nullptr;  // for each view of the batch, of each sun
  u32 sun_count = 0;

  TL_INLINE bool are_on() const { return sources; }

  /// Each of these gives the share of light that arrives, where `is_wanted` holds.
  template <Real F>
  TL_INLINE F of_light(u32 light, bool is_sun, int view, F depth, const Receiver<F>& receiver,
                       MaskOf<F> is_wanted) const {
    const MapRange range = is_sun ? cascades[view * sun_count + sources[light].first] : sources[light];
    const ShadowMap* maps = (is_sun ? sun_maps : local_maps) + range.first;
    IntOf<F> which = is_sun ? IntOf<F>(0) : face_of(maps, range.count, receiver.position);
    for (u32 i = 0; is_sun && i + 1 < range.count; ++i)
      which = select(depth > maps[i].last_depth, IntOf<F>(int(i) + 1), which);
    return look_up(maps, which, receiver, is_wanted);
  }

  /// The mean over points on the light, each weighted by how much of the light from around it the surface
  /// would send on, which is `response(direction)`. Heitz et al. 2018, "Combining Analytic Direct
  /// Illumination and Stochastic Shadows".
  template <Real F, class Response>
  TL_INLINE F of_area_light(u32 light, Vec3 light_normal, const Receiver<F>& receiver, MaskOf<F> is_wanted,
                            Response response) const {
    const MapRange points = points_of_area_lights[light];
    F lit = 0, total = 0;
    TL_NO_UNROLL
    for (u32 i = points.first; i < points.first + points.count; ++i) {
      const ShadowMap* maps = local_maps + sources[i].first;
      const Vec3Of<F> to_point = maps->viewpoint.eye - receiver.position;
      const F inverse_distance = inverse_sqrt(length_squared(to_point) + 1e-30f);
      const Vec3Of<F> direction = to_point * inverse_distance;
      const F weight = (response(direction) + 1e-6f) *
                       max_of(-dot(Vec3Of<F>(light_normal), direction), 1e-3f) * square(inverse_distance);
      lit += weight * look_up(maps, face_of(maps, sources[i].count, receiver.position), receiver, is_wanted),
          total += weight;
    }
    return lit / total;
  }

  /// A source has one map, or the faces of a cube in the order +z, +x, -x, +y, -y, -z of the first one's
  /// axes. One that shines to one side lacks the last.
  template <Real F>
  static TL_INLINE IntOf<F> face_of(const ShadowMap* maps, u32 count, Vec3Of<F> position) {
    if (count == 1) return 0;
    Vec3Of<F> p = maps->viewpoint.axes.to_local(position - maps->viewpoint.eye);
    if (count == 5) p.z = max_of(p.z, 0.0f);
    const auto by_sign = [](F x, IntOf<F> positive, IntOf<F> negative) {
      return select(x < 0, negative, positive);
    };
    const Vec3Of<F> size = abs_of(p);
    return select(size.z >= max_of(size.x, size.y), by_sign(p.z, 0, 5),
                  select(size.x >= size.y, by_sign(p.x, 1, 2), by_sign(p.y, 3, 4)));
  }

  template <Real F>
  static TL_INLINE F look_up(const ShadowMap* maps, IntOf<F> which, const Receiver<F>& receiver,
                             MaskOf<F> is_wanted) {
    F lit = 0;
    for_each_distinct(which, is_wanted, [&](u32 map, MaskOf<F> lanes) {
      lit = select(lanes, maps[map].visibility(receiver), lit);
    });
    return lit;
  }
};

}  // namespace twinlight
