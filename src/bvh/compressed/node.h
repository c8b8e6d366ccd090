// A GPU's layout of the tree: 80-byte nodes with eight quantized child boxes, after Ylitie, Karras and Laine
// 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs".
#pragma once

#include "bvh/wide_tree.h"

namespace twinlight {

/// Bit a of a slot's number says that its box lies towards the high end of axis a. In a tree of instances,
/// each has a node without contents, whose first_triangle is its number.
struct alignas(16) CompressedNode {
  Vec3 origin;
  u32 contents;     // a box test answers 0xf or 0 for each slot, so one AND gives what is to be visited
  u32 first_child;  // both are stored without gaps, in slot order
  u32 first_triangle;
  u32 cell_x_bits;   // the grid step, as bfloat16 in the high half: tighter than the paper's powers of two
  u32 cell_yz_bits;  // y in the high half, z in the low
  // Planes are origin + byte * cell. Word i of an axis holds low and high of slot i, then of slot i + 4, so
  // one byte permute both picks the ray's near side and unpacks two slots.
  u32 planes[3][4];

  TL_INLINE Vec3 cell() const {
    return {float_from(cell_x_bits), float_from(cell_yz_bits & 0xffff0000), float_from(cell_yz_bits << 16)};
  }

  /// The step that spans `extent` in 255 cells, rounded up to bfloat16. The floor gives even a flat node a
  /// thickness to pad: see safe_inverse.
  static TL_INLINE u32 cell_bits(float extent) {
    return (bits_of(max_of(extent * (1.0001f / 255), 0x1p-44f)) + 0xffff) & 0xffff0000;
  }
};
static_assert(sizeof(CompressedNode) == 80);

}  // namespace twinlight
