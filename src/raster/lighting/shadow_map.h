// Reading shadow maps: Williams 1978, "Casting Curved Shadows on Curved Surfaces".
#pragma once

#include "raster/visibility/canvas.h"

namespace twinlight {

/// A point that may lie in shadow, with the normal of its triangle on the side that is seen.
struct Receiver {
  Vec3 position, normal;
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
  TL_INLINE float visibility(const Receiver& receiver) const {
    const Viewpoint& v = viewpoint;
    const Vec3 normal = v.axes.to_local(receiver.normal);
    Vec3 p = v.axes.to_local(receiver.position - v.eye);
    const Vec2 texel = v.pixel_size(fabsf(p.z));
    const float rounding = 2e-6f * (largest(abs_of(receiver.position)) + (v.is_orthographic ? v.far : p.z));
    p += normal * (1.25f * max_of(texel.x, texel.y) + rounding);

    const float scale = v.is_orthographic ? 1 : 1 / p.z, own = v.is_orthographic ? v.far - p.z : scale;
    const float facing = v.is_orthographic ? normal.z : dot(normal, p) * scale;
    // A plane that faces away has no slope to follow, and one at the very edge has an endless one.
    const Vec2 slope = Vec2(normal) * v.inverse_focal * (facing < 0 ? scale / min_of(facing, -0.02f) : 0);

    const Vec2 at = Vec2(p) * v.focal * scale + v.center;
    const float last = float(side) - 1.51f;
    const Vec2 held(clamp_to(at.x, 0.51f, last), clamp_to(at.y, 0.51f, last));
    const int x = round_to_int(held.x), y = round_to_int(held.y);
    const Vec2 offset = held - Vec2(x, y);
    const auto weight = [](int tap, float t) {
      return tap == 0 ? 0.75f - t * t : 0.5f * square(0.5f + float(tap) * t);
    };
    float lit = 0;
    TL_UNROLL
    for (int dy = -1; dy <= 1; ++dy) {
      TL_UNROLL
      for (int dx = -1; dx <= 1; ++dx) {
        const float limit = own + max_of(dot(slope, Vec2(dx, dy) - offset), 0.0f);
        lit += nearness[(y + dy) * side + x + dx] <= limit ? weight(dx, offset.x) * weight(dy, offset.y) : 0;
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

  /// A source has one map, or the faces of a cube in the order +z, +x, -x, +y, -y, -z of the first one's
  /// axes. One that shines to one side lacks the last.
  TL_INLINE const ShadowMap& map_of_source(u32 source, Vec3 position) const {
    const MapRange range = sources[source];
    const ShadowMap* maps = local_maps + range.first;
    if (range.count == 1) return maps[0];
    Vec3 p = maps->viewpoint.axes.to_local(position - maps->viewpoint.eye);
    if (range.count == 5) p.z = max_of(p.z, 0.0f);
    const int axis = largest_axis(abs_of(p));
    return maps[axis == 2 ? (p.z < 0 ? 5 : 0) : 1 + 2 * axis + int(component(p, axis) < 0)];
  }

  TL_INLINE const ShadowMap& map_of_light(u32 light, bool is_sun, int view, float depth,
                                          Vec3 position) const {
    if (!is_sun) return map_of_source(light, position);
    const ShadowMap* map = sun_maps + cascades[view * sun_count + sources[light].first].first;
    while (depth > map->last_depth) ++map;
    return *map;
  }

  /// The mean over points on the light, each weighted by how much of the light from around it the surface
  /// would send on, which is `response(direction)`. Heitz et al. 2018, "Combining Analytic Direct
  /// Illumination and Stochastic Shadows".
  template <class Response>
  TL_INLINE float of_area_light(u32 light, Vec3 light_normal, const Receiver& receiver,
                                Response response) const {
    const MapRange points = points_of_area_lights[light];
    float lit = 0, total = 0;
    TL_NO_UNROLL
    for (u32 i = points.first; i < points.first + points.count; ++i) {
      const Vec3 to_point = local_maps[sources[i].first].viewpoint.eye - receiver.position;
      const float inverse_distance = inverse_sqrt(length_squared(to_point) + 1e-30f);
      const Vec3 direction = to_point * inverse_distance;
      const float weight = (response(direction) + 1e-6f) * max_of(-dot(light_normal, direction), 1e-3f) *
                           square(inverse_distance);
      lit += weight * map_of_source(i, receiver.position).visibility(receiver), total += weight;
    }
    return lit / total;
  }
};

}  // namespace twinlight
