// A ray against a leaf's eight triangles, in two steps. Most leaves are done with after the first, which does
// not branch.
#pragma once

#include "bvh/cpu/node.h"
#include "bvh/cpu/walk.h"
#include "bvh/instance.h"
#include "bvh/triangle_test.h"

namespace twinlight {

template <bool kInstanced>
struct LeafTest {
  TriangleTest::Crossing<Floats> crossing;
  u32 lanes;  // whose triangles the ray meets by t_max

  /// Returns whether there are any such lanes.
  TL_INLINE bool run(const TriangleTest& test, const LaneLeaf& leaf, const Instance* instance, float t_max) {
    const auto& along = leaf.along;
    const auto seen = test.outline<Floats>([&](int axis) {
      return kInstanced ? instance->to_world[axis].of_corners(along[0], along[1], along[2]) : along[axis];
    });
    const auto met = test.crossing(seen);
    const u32 found = sign_bits(met.is_within(t_max)) & ~sign_bits(seen.is_missed());
    crossing.t = met.t;
    crossing.u = met.u;
    crossing.v = met.v;
    crossing.side = met.side;
    return (lanes = found) != 0;
  }

  /// Returns whether the hit was replaced.
  TL_INLINE bool improve(Hit& hit, const LaneLeaf& leaf, const Instance* instance, Query query,
                         const AlphaCall& is_solid, u32 ray) const {
    const auto& [t, u, v, side] = crossing;
    bool is_replaced = false;
    for (u32 left = lanes; left && !(is_replaced && query == Query::any);) {
      const int lane = take_lowest(left);
      const TriangleLabel label = leaf.labels[lane];
      const Hit candidate = {t[lane], u[lane], v[lane], label.id + (kInstanced ? instance->first_id : 0)};
      const bool is_from_back = (side[lane] > 0) != (kInstanced && instance->is_mirrored);
      if (candidate.t <= hit.t && wins_against(candidate, hit) &&
          stops_ray(query, label.flags, is_from_back, is_solid, ray, candidate)) {
        hit = candidate;
        is_replaced = true;
      }
    }
    return is_replaced;
  }
};

}  // namespace twinlight
