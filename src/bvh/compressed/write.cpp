#include "bvh/compressed/node.h"
#include "bvh/stages.h"
#include "bvh/triangle_test.h"

namespace twinlight {
namespace {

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

TL_INLINE CompressedNode quantize(BinaryView tree, const Family& family, u32 first_child,
                                  u32 first_triangle) {
  const Box box = tree.nodes[family.source].box;
  const Vec3 size = box.size();
  CompressedNode node = {box.low,
                         family.contents,
                         first_child,
                         first_triangle,
                         CompressedNode::cell_bits(size.x),
                         CompressedNode::cell_bits(size.y) | CompressedNode::cell_bits(size.z) >> 16,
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

// Parents tell their children where to go.
u32* assign_addresses(Device& device, Workspace& work, Families families, u32* triangle_sources) {
  u32* addresses = work.array<u32>(families.count);
  device.for_each(families.count, [=] TL_HOST_DEVICE(u32 i) {
    const Family family = families.all[i];
    families.address_children(i, family, addresses);
    u32* list = triangle_sources + families.records_before[i];
    TL_UNROLL
    for (u32 slot = 0; slot < 8; ++slot)
      if (family.contents >> 4 * slot & 7)
        list = list_triangles(families.binary, family.children[slot], list);
  });
  return addresses;
}

}  // namespace

WideTree write_compressed(Device& device, Families families, TriangleList input) {
  const BinaryView binary = families.binary;
  const u32 triangle_count = input.count > 0 ? binary.leaves : 0;
  Workspace work(device);
  u32* sources = work.array<u32>(triangle_count);
  const u32* addresses = assign_addresses(device, work, families, sources);

  WideTree tree(device, Layout::compressed, families.count * sizeof(CompressedNode),
                triangle_count * sizeof(PackedTriangle));
  auto* nodes = tree.nodes<CompressedNode>();
  auto* packed = tree.records<PackedTriangle>();
  device.for_each(families.count, [=] TL_HOST_DEVICE(u32 i) {
    const Family& family = families.all[i];
    const u32 first = family.contents ? families.records_before[i] : binary.nodes[family.source].left;
    nodes[addresses[i]] = quantize(binary, family, 1 + families.children_before[i], first);
  });
  device.for_each(triangle_count, [=] TL_HOST_DEVICE(u32 i) {
    packed[i] = PackedTriangle::from(input.triangles[sources[i]], input.labels[sources[i]]);
  });
  return tree;
}

}  // namespace twinlight
