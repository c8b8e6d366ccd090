// Which binary nodes become wide nodes and leaves: the dynamic programme of Ylitie et al. 2017, section 3.1,
// which gives the least surface-area cost that the binary tree allows.
#pragma once

#include "bvh/families.h"

namespace twinlight {

struct alignas(32) CollapsePlan {
  float cost[7];        // cost[i]: the least for this subtree when it may take i + 1 slots of a wide node
  u32 left_slots : 24;  // three bits for each i: how many of those slots go to the left child; 0: stay whole
  u32 triangles : 7;    // saturates above what a leaf may hold
  u32 is_leaf : 1;      // when it stays whole

  TL_INLINE u32 slots_for_left(u32 slots) const { return left_slots >> 3 * (slots - 1) & 7; }
};

/// Testing a record counts as much as visiting a wide node.
struct CollapsePlanner {
  BinaryView tree;
  LeafRule rule;
  CollapsePlan* inner_plans;

  TL_INLINE CollapsePlan plan_of(u32 node) const {
    return node >= tree.leaves ? inner_plans[node - tree.leaves] : one_record(tree.nodes[node].box, 1);
  }

  static TL_INLINE CollapsePlan one_record(Box box, u32 triangles) {
    const float cost = box.half_area();
    return {{cost, cost, cost, cost, cost, cost, cost}, 0, triangles, true};
  }

  TL_HOST_DEVICE void operator()(u32 index) const {
    const BinaryNode node = tree.nodes[index];
    const CollapsePlan left = plan_of(node.left), right = plan_of(node.right);
    const u32 triangles = min_of(u32(left.triangles + right.triangles), rule.most_triangles + 1);
    const bool fits = triangles <= rule.most_triangles;
    if (fits && rule.share_a_record) {
      inner_plans[index - tree.leaves] = one_record(node.box, triangles);
      return;
    }
    float shared_cost[9];
    u32 left_slots[9];
    TL_UNROLL
    for (u32 slots = 2; slots <= 8; ++slots) {
      shared_cost[slots] = kInfinity;
      left_slots[slots] = slots / 2;
      TL_UNROLL
      for (u32 k = 1; k < slots; ++k) {
        const float cost = left.cost[k - 1] + right.cost[slots - k - 1];
        // On a tie stay balanced, or boxes without area would make a deep tree.
        const bool is_better = k <= slots / 2 ? cost <= shared_cost[slots] : cost < shared_cost[slots];
        shared_cost[slots] = min_of(cost, shared_cost[slots]);
        left_slots[slots] += (k - left_slots[slots]) * is_better;
      }
    }
    const float as_leaf = fits ? node.box.half_area() * float(triangles) : kInfinity;
    const float as_node = node.box.half_area() + shared_cost[8];
    CollapsePlan plan = {
        {min_of(as_leaf, as_node)}, left_slots[8] << 21, triangles, fits && as_leaf <= as_node};
    TL_UNROLL
    for (u32 slots = 2; slots <= 7; ++slots) {
      plan.cost[slots - 1] = min_of(shared_cost[slots], plan.cost[0]);
      if (shared_cost[slots] <= plan.cost[0]) plan.left_slots |= left_slots[slots] << 3 * (slots - 1);
    }
    inner_plans[index - tree.leaves] = plan;
  }
};

}  // namespace twinlight
