// Writes the wide nodes that collapse_plan.h chose. Every pass is flat and addresses come from prefix
// sums: there is no launch for each level, and the same input always gives the same bytes.
#include "bvh/collapse_plan.h"
#include "bvh/slots.h"
#include "bvh/stages.h"
#include "compute/sort.h"

namespace twinlight {
namespace {

// A wide node before it has an address.
struct Family {
  u32 source, children[8];  // binary nodes
  u32 contents;
};

// The level of the wide node that a binary node becomes, from 1; or 0 if it becomes none. Each node
// replays the plan from the root down to itself. Neighbours share most of the path, so that is cheap.
TL_INLINE u32 wide_level(const CollapsePlanner& planner, u32 node) {
  const BinaryView& tree = planner.tree;
  if (node == tree.root) return 1;
  if (node < tree.leaves || planner.plan_of(node).is_leaf) return 0;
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
      ++level, slots = 8;
    }
    for_left = plan.slots_for_left(slots);
  }
  return slots == 8 ? level : 0;
}

TL_INLINE Family gather_family(const CollapsePlanner& planner, u32 source) {
  const BinaryView& tree = planner.tree;
  u32 children[8] = {source}, slots[8] = {8}, count = 1;
  for (u32 i = 0; i < count;) {
    if (const u32 for_left = planner.plan_of(children[i]).slots_for_left(slots[i])) {
      const BinaryNode& node = tree.nodes[children[i]];
      children[count] = node.right, slots[count++] = slots[i] - for_left;
      children[i] = node.left, slots[i] = for_left;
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
    family.contents |= (plan.is_leaf ? bits_below(plan.triangles) : 8) << 4 * slot;
  }
  return family;
}

// Appends the triangles below top, which is a chain since it has at most three.
TL_INLINE u32* list_triangles(BinaryView tree, u32 top, u32* list) {
  while (top >= tree.leaves) {
    const u32 leaf = min_of(tree.nodes[top].left, tree.nodes[top].right);
    *list++ = tree.nodes[leaf].left;
    top = tree.nodes[top].other_child(leaf);
  }
  *list++ = tree.nodes[top].left;
  return list;
}

TL_INLINE WideNode quantize(BinaryView tree, const Family& family, u32 first_child, u32 first_triangle) {
  const Box box = tree.nodes[family.source].box;
  const Vec3 size = box.size();
  WideNode node = {box.low,
                   family.contents,
                   first_child,
                   first_triangle,
                   WideNode::cell_bits(size.x),
                   WideNode::cell_bits(size.y) | WideNode::cell_bits(size.z) >> 16,
                   {}};
  const Vec3 cell = node.cell(), per_cell = {1 / cell.x, 1 / cell.y, 1 / cell.z};
  TL_UNROLL
  for (u32 slot = 0; slot < 8; ++slot) {
    if (family.children[slot] == kNone) continue;
    // Rounding can shave 2^-14 of a cell off the box here. The box tests' pads allow for that.
    const Box child = tree.nodes[family.children[slot]].box;
    const Vec3 low = (child.low - box.low) * per_cell, high = (child.high - box.low) * per_cell;
    TL_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      node.planes[axis][slot % 4] |= (u32(component(low, axis)) | u32(ceilf(component(high, axis))) << 8)
                                     << 16 * (slot / 4);
  }
  return node;
}

struct Census {
  u32 wide_nodes, too_deep;
};

}  // namespace

std::optional<WideTree> collapse(Device& device, BinaryView binary, TriangleList input, u32 depth_limit) {
  Workspace work(device);
  const CollapsePlanner planner = {binary, work.array<CollapsePlan>(binary.leaves)};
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
  u32* triangles_before = work.array<u32>(count);
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) {
    const Family family = families[i] = gather_family(planner, families[i].source);
    children_before[i] = count_bits(family.contents & kChildBits);
    triangles_before[i] = count_bits(family.contents & kTriangleBits);
  });
  exclusive_sum(device, children_before, count);
  exclusive_sum(device, triangles_before, count);

  // Parents tell their children where to go.
  u32* addresses = work.array<u32>(count);
  u32* triangle_sources = work.array<u32>(binary.leaves);
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) {
    const Family family = families[i];
    if (family.source == binary.root) addresses[i] = 0;
    u32 address = 1 + children_before[i], *list = triangle_sources + triangles_before[i];
    TL_UNROLL
    for (u32 slot = 0; slot < 8; ++slot) {
      if (family.contents >> 4 * slot & 8) addresses[ranks[family.children[slot]]] = address++;
      if (family.contents >> 4 * slot & 7) list = list_triangles(binary, family.children[slot], list);
    }
  });

  WideTree tree = {{device, count}, {device, binary.leaves}};
  WideNode* nodes = tree.nodes.data();
  PackedTriangle* packed = tree.triangles.data();
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) {
    nodes[addresses[i]] = quantize(binary, families[i], 1 + children_before[i], triangles_before[i]);
  });
  device.for_each(binary.leaves, [=] TL_HOST_DEVICE(u32 i) {
    packed[i] = PackedTriangle::from(input.triangles[triangle_sources[i]], input.labels[triangle_sources[i]]);
  });
  return tree;
}

}  // namespace twinlight
