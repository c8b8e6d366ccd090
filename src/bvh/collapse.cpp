// Finds the wide nodes that collapse_plan.h chose. Every pass is flat and addresses come from prefix
// sums: there is no launch for each level, and the same input always gives the same bytes.
#include "bvh/collapse_plan.h"
#include "bvh/slots.h"
#include "bvh/stages.h"
#include "compute/sort.h"

namespace twinlight {
namespace {

// The level of the wide node that a binary node becomes, from 1; or 0 if it becomes none. Each node
// replays the plan from the root down to itself. Neighbours share most of the path, so that is cheap.
TL_INLINE u32 wide_level(const CollapsePlanner& planner, u32 node) {
  const BinaryView& tree = planner.tree;
  if (node == tree.root) return 1;
  if (node < tree.leaves) return planner.rule.leaves_are_nodes;  // they add nothing to a ray's stack
  if (planner.plan_of(node).is_leaf) return 0;
  bool is_left[8 * kMaxTreeDepth];
  u32 length = 0;
  for (; node != tree.root; node = tree.parents[node]) {
    if (length == sizeof is_left) return kNone;
    is_left[length++] = tree.nodes[tree.parents[node]].left == node;
  }
  u32 level = 1, slots = 8, for_left = planner.plan_of(node).slots_for_left(8);
  while (length-- > 0) {
    node = is_left[length] ? tree.nodes[node].left : tree.nodes[node].right;
    slots = is_left[length] ? for_left : slots - for_left;
    const CollapsePlan plan = planner.plan_of(node);
    if (plan.slots_for_left(slots) == 0) {
      if (plan.is_leaf) return 0;
      ++level;
      slots = 8;
    }
    for_left = plan.slots_for_left(slots);
  }
  return slots == 8 ? level : 0;
}

TL_INLINE Family gather_family(const CollapsePlanner& planner, u32 source) {
  const BinaryView& tree = planner.tree;
  u32 children[8] = {source}, slots[8] = {8};
  u32 count = planner.rule.leaves_are_nodes && source < tree.leaves ? 0 : 1;
  for (u32 i = 0; i < count;) {
    if (const u32 for_left = planner.plan_of(children[i]).slots_for_left(slots[i])) {
      const BinaryNode& node = tree.nodes[children[i]];
      children[count] = node.right;
      slots[count++] = slots[i] - for_left;
      children[i] = node.left;
      slots[i] = for_left;
    } else {
      ++i;
    }
  }
  Occupant occupants[8];
  const Vec3 center = tree.nodes[source].box.center();
  TL_UNROLL
  for (u32 i = 0; i < 8; ++i)
    occupants[i] = i < count ? Occupant{children[i], tree.nodes[children[i]].box.center() - center}
                             : Occupant{kNone, {}};
  arrange_by_octant(occupants);

  Family family = {source, {}, 0};
  TL_UNROLL
  for (u32 slot = 0; slot < 8; ++slot) {
    family.children[slot] = occupants[slot].node;
    if (occupants[slot].node == kNone) continue;
    const CollapsePlan plan = planner.plan_of(occupants[slot].node);
    const bool is_leaf = plan.is_leaf && !planner.rule.leaves_are_nodes;
    family.contents |= (is_leaf ? bits_below(planner.rule.records(plan.triangles)) : 8) << 4 * slot;
  }
  return family;
}

struct Census {
  u32 wide_nodes, too_deep;
};

}  // namespace

std::optional<Families> collapse(Device& device, Workspace& work, BinaryView binary, LeafRule rule,
                                 u32 depth_limit) {
  const CollapsePlanner planner = {binary, rule, work.array<CollapsePlan>(binary.leaves)};
  bottom_up(device, binary, planner);

  // Number the binary nodes that become wide ones. The census follows the ranks, and its count is the last.
  u32* ranks = work.array<u32>(binary.size() + 2);
  auto* census = reinterpret_cast<Census*>(ranks + binary.size());
  device.fill_bytes(census, 0, sizeof(Census));
  device.for_each(binary.size(), [=] TL_HOST_DEVICE(u32 i) {
    const u32 level = wide_level(planner, i);
    ranks[i] = level > 0;
    if (level > depth_limit) atomic_max(census->too_deep, 1u);
  });
  exclusive_sum(device, ranks, binary.size() + 1);
  const auto [count, too_deep] = device.read(census);
  if (too_deep) return std::nullopt;
  auto* families = work.array<Family>(count);
  device.for_each(binary.size(), [=] TL_HOST_DEVICE(u32 i) {
    if (ranks[i + 1] > ranks[i]) families[ranks[i]].source = i;
  });

  // Find their children, and room for those.
  u32* children_before = work.array<u32>(count);
  u32* records_before = work.array<u32>(count + 1);
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) {
    const Family family = families[i] = gather_family(planner, families[i].source);
    children_before[i] = count_bits(family.contents & kChildBits);
    records_before[i] = count_bits(family.contents & kRecordBits);
    if (i == 0) records_before[count] = 0;
  });
  exclusive_sum(device, children_before, count);
  exclusive_sum(device, records_before, count + 1);
  return Families{binary, families, ranks, children_before, records_before, count};
}

}  // namespace twinlight
