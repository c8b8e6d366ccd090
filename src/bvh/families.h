// The wide tree before it has a layout in memory.
#pragma once

#include "bvh/binary_tree.h"
#include "bvh/wide_tree.h"

namespace twinlight {

/// What a layout's leaves can hold.
struct LeafRule {
  u32 most_triangles;
  bool share_a_record = false;  // else each triangle is one
  bool leaves_are_nodes = false;

  TL_INLINE u32 records(u32 triangles) const { return share_a_record ? 1 : triangles; }
};

/// A wide node before it has an address.
struct Family {
  u32 source, children[8];  // binary nodes
  u32 contents;
};

/// In the device's memory. The root's address is 0, and a node's children and records follow each other in
/// the order of their slots.
struct Families {
  BinaryView binary;
  const Family* all;
  const u32* numbers;          // of the family that each binary node is the source of
  const u32* children_before;  // of all earlier families
  const u32* records_before;   // likewise, and then the total
  u32 count;

  /// Writes the addresses of this family's child nodes, by their numbers.
  TL_INLINE void address_children(u32 number, const Family& family, u32* addresses) const {
    if (family.source == binary.root) addresses[number] = 0;
    u32 address = 1 + children_before[number];
    TL_UNROLL
    for (u32 slot = 0; slot < 8; ++slot)
      if (family.contents >> 4 * slot & 8) addresses[numbers[family.children[slot]]] = address++;
  }
};

}  // namespace twinlight
