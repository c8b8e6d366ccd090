// Rays through a tree of the lanes layout, on the calling thread.
#pragma once

#include "bvh/query.h"

namespace twinlight {

/// Enough to hide the wait for memory, and few enough for the first cache.
inline constexpr u32 kRaysInFlight = 64;

/// Any alpha test. With this the walk is compiled once, and not for each.
struct AlphaCall {
  const void* test;
  bool (*call)(const void* test, u32 ray_index, Hit hit);
  u32 first_ray_index;

  template <class AlphaTest>
  static AlphaCall to(const AlphaTest& is_solid, u32 first_ray_index) {
    const auto call = [](const void* test, u32 ray_index, Hit hit) {
      return (*static_cast<const AlphaTest*>(test))(ray_index, hit);
    };
    return {&is_solid, call, first_ray_index};
  }
  AlphaCall from(u32 ray) const { return {test, call, first_ray_index + ray}; }
  bool operator()(u32 ray, Hit hit) const { return call(test, first_ray_index + ray, hit); }
};

void walk_together(TreeView tree, Query query, const Ray* rays, u32 count, AlphaCall is_solid, Hit* hits);

/// After the last two, the hits are not to be used. Rays near those that were given up will fare no better.
enum class BundleOutcome : u8 { done, refused, given_up };

/// As walk_together for at most kRaysInFlight rays, but several times faster if they stay close to each
/// other.
BundleOutcome walk_as_bundle(TreeView tree, Query query, const Ray* rays, u32 count, AlphaCall is_solid,
                             Hit* hits);

Hit walk_alone(TreeView tree, Query query, const Ray& ray, AlphaCall is_solid);

}  // namespace twinlight
