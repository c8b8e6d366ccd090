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
  template <Real F>
  TL_INLINE F rough_irradiance(const LightReceiverOf<F>& receiver) const {
    if (!clusters) return 0;
    const LightCluster& root = load_constant(clusters);
    const Vec3Of<F> offset = root.center - receiver.position;
    return select(dot(receiver.normal, offset) + root.radius < 0, 0.0f,
                  clamp_to(root.intensity / (length_squared(offset) + root.variance), F(1e-30f), F(1e30f)));
  }

  /// The index is the light's number. The chance is 0 if the walk finds that no light reaches the receiver.
  /// `random.y` is not used up.
  template <Real F>
  TL_INLINE PickOf<F> pick(const LightReceiverOf<F>& receiver, Vec2Of<F> random,
                           MaskOf<F> among = everywhere<F>(true)) const {
    // A small share leaves too few bits of the number for the next choice.
    constexpr float kLeastShare = 0x1p-11f;
    F chance = 1, share_of_number = 1;
    const LightLinks root = load_constant(links);
    IndexOf<F> first = root.first;
    IntOf<F> count = int(root.child_count);
    for (MaskOf<F> walks = among && count > 0; any(walks); walks = walks && count > 0) {
      const PickOf<F> child =
          ClusterWeights<F>(clusters, select(walks, first, 0u), select(walks, count, 0), receiver)
              .pick(random.x);
      chance = select(walks, max_of(chance * child.chance, 0.0f), chance);
      walks = walks && chance > 0;
      for_each_lane(walks, [&](auto lane) {
        const LightLinks link = load_constant(links + (lane(first) + lane(child.index)));
        lane.set(first, u32(link.first));
        lane.set(count, int(link.child_count));
      });
      share_of_number *= child.chance;
      const MaskOf<F> is_used_up = share_of_number < kLeastShare;
      const auto fresh = [&] {
        return to_fraction<F>(hash<F>(WordOf<F>(bits_of(child.rest)), WordOf<F>(bits_of(random.y))));
      };
      random.x =
          select(walks, any(is_used_up) ? F(select(is_used_up, fresh(), child.rest)) : child.rest, random.x);
      share_of_number = select(is_used_up, 1.0f, share_of_number);
    }
    return {first, chance, random.x};
  }

  /// Of pick() giving this light.
  TL_INLINE float chance_of(u32 light, const LightReceiver& receiver) const {
    u32 cluster = leaves[light];
    if (cluster == kNone) return 0;
    float chance = 1;
    while (cluster > 0) {
      const u32 parent = links[cluster].parent;
      const LightLinks link = load_constant(links + parent);
      chance *= ClusterWeights<float>(clusters, link.first, link.child_count, receiver)
                    .chance_of(int(cluster - link.first));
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
      const float nearest =
          clamp_to(dot(offset, direction), 0.0f, min_of(link.largest_sphere * radii, length));
      const bool is_met = link.largest_sphere > 0 &&
                          length_squared(offset - direction * nearest) <= square(clusters[at].radius);
      if (is_met && link.child_count == 0) visit(u32(link.first));
      at = is_met && link.child_count > 0 ? link.first : link.next;
    }
  }
};

}  // namespace twinlight
