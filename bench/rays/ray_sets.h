// The three sets of rays that measure traversal.
#pragma once

#include "core/sampler.h"
#include "shading/element.h"

namespace twinlight::bench {

/// Through the pixels' centres, in tiles of 8 x 4. The width and height are multiples of those.
inline std::vector<Ray> primary_rays(const View& view, u32 width, u32 height) {
  std::vector<Ray> rays(size_t(width) * height);
  for (u32 i = 0; i < rays.size(); ++i) {
    const u32 tile = i / 32, x = tile % (width / 8) * 8 + i % 8, y = tile / (width / 8) * 4 + i % 32 / 8;
    const PixelRay ray = view.ray_through(Vec2(x, y));
    rays[i] = {ray.origin, kInfinity, unit(ray.direction), i};
  }
  return rays;
}

struct SecondaryRays {
  std::vector<Ray> diffuse, shadow;
};

/// One of each from every hit, in order, starting 1e-5 of the scene's diagonal above the surface. Diffuse
/// rays are cosine-distributed. Shadow rays go to a level rectangle that is centred in the scene's box at 3/4
/// of its height, and has 1/5 of its width and depth. `triangles` is indexed by id.
inline SecondaryRays secondary_rays(const std::vector<Ray>& primary, const std::vector<Hit>& hits,
                                    const std::vector<Triangle>& triangles, Box bounds) {
  const Vec3 light_center = bounds.center() + Vec3(0, bounds.size().y / 4, 0);
  SecondaryRays rays;
  for (u32 i = 0; i < primary.size(); ++i) {
    if (hits[i].id == kNone) continue;
    const Triangle& triangle = triangles[hits[i].id];
    Vec3 normal = unit_at_any_scale(triangle.normal());
    if (length_squared(normal) < 0.5f) normal = primary[i].direction;
    if (dot(normal, primary[i].direction) > 0) normal = -normal;
    const Vec3 origin = interpolate(triangle.v[0], triangle.v[1], triangle.v[2], {hits[i].u, hits[i].v}) +
                        normal * (1e-5f * length(bounds.size()));
    const auto random = [&](u32 draw) { return to_fraction(hash(i, draw)); };

    // The normal plus a uniform point of the unit sphere is cosine-distributed.
    const Vec3 on_sphere = direction_at({random(0), acosf(1 - 2 * random(1)) / kPi});
    rays.diffuse.push_back({origin, kInfinity, unit(normal * 1.0001f + on_sphere), i});
    const Vec3 target = light_center + Vec3(random(2) - 0.5f, 0, random(3) - 0.5f) * bounds.size() / 5.0f;
    rays.shadow.push_back({origin, 1, target - origin, i});
  }
  return rays;
}

}  // namespace twinlight::bench
