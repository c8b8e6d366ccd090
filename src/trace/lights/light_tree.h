// Picks one of many lights by walking down a tree of clusters, eight to a node. Each step takes a child with
// a chance in proportion to its importance.
#pragma once

#include "core/sampler.h"
#include "trace/lights/distribution.h"
#include "trace/lights/weigh_clusters.h"

namespace twinlight {

/// A cluster's place in the tree.
struct alignas(16) LightLinks {
  u32 first : 28;       // the first child, or in a leaf the light's number
  u32 child_count : 4;  // 0 in a leaf
  u32 parent;
  u32 next;              // where a search goes on that skips this cluster; kNone at the end
  float largest_sphere;  // the radius of the largest sun, point light or spot below
};

struct LightTree {
  const LightCluster* clusters;  // the root is the first; null if there is no light
  const LightLinks* links;
  const u32* leaves;  // of each light; kNone if it is dark

  /// From all the lights, whichever way they point. It is zero only where no light can arrive.
  TL_INLINE float rough_irradiance(const LightReceiver& receiver) const {
    if (!clusters) return 0;
    const LightCluster& root = load_constant(clusters);
    const Vec3 offset = root.center - receiver.position;
    if (dot(receiver.normal, offset) + root.radius < 0) return 0;
    return clamp_to(root.intensity / (length_squared(offset) + root.variance), 1e-30f, 1e30f);
  }

  /// The index is the light's number. The chance is 0 if the walk finds that no light reaches the receiver.
  /// `random.y` is not used up.
  TL_INLINE Pick pick(const LightReceiver& receiver, Vec2 random) const {
    // A small share leaves too few bits of the number for the next choice.
    constexpr float kLeastShare = 0x1p-11f;
    float chance = 1, share_of_number = 1;
    LightLinks link = load_constant(links);
    while (link.child_count > 0) {
      const Pick child = weigh_clusters(clusters + link.first, link.child_count, receiver).pick(random.x);
      if (!(child.chance > 0)) return {};
      link = load_constant(links + link.first + child.index);
      chance *= child.chance, share_of_number *= child.chance, random.x = child.rest;
      if (share_of_number < kLeastShare)
        random.x = to_fraction(hash(bits_of(random.x), bits_of(random.y))), share_of_number = 1;
    }
    return {link.first, chance, random.x};
  }

  /// Of pick() giving this light.
  TL_INLINE float chance_of(u32 light, const LightReceiver& receiver) const {
    u32 cluster = leaves[light];
    if (cluster == kNone) return 0;
    float chance = 1;
    while (cluster > 0) {
      const u32 parent = links[cluster].parent;
      const LightLinks link = load_constant(links + parent);
      chance *= weigh_clusters(clusters + link.first, link.child_count, receiver).chance_of(cluster - link.first);
      cluster = parent;
    }
    return chance;
  }

  /// Calls visit(light) at least for every sphere that the ray meets within `length`, and within `radii`
  /// times the sphere's own radius.
  template <class Visit>
  TL_INLINE void for_each_sphere_along(Vec3 origin, Vec3 direction, float length, float radii,
                                       Visit visit) const {
    for (u32 at = 0; at != kNone;) {
      const LightLinks link = load_constant(links + at);
      const Vec3 offset = clusters[at].center - origin;
      const float nearest = clamp_to(dot(offset, direction), 0.0f, min_of(link.largest_sphere * radii, length));
      const bool is_met =
          link.largest_sphere > 0 && length_squared(offset - direction * nearest) <= square(clusters[at].radius);
      if (is_met && link.child_count == 0) visit(u32(link.first));
      at = is_met && link.child_count > 0 ? link.first : link.next;
    }
  }
};

}  // namespace twinlight
