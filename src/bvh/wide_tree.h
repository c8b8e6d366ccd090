// The tree that rays traverse: 80-byte nodes with eight quantized child boxes, after Ylitie, Karras and Laine
// 2017, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs".
#pragma once

#include "core/geometry.h"

namespace twinlight {

inline constexpr u32 kMaxLeafSize = 3;
inline constexpr u32 kMaxTreeDepth = 64;

// Masks hold one nibble for each of the eight slots. A box test answers 0xf or 0 in each, and a single AND
// with WideNode::contents then gives the children to visit and the triangles to test.
inline constexpr u32 kChildBits = 0x88888888;
inline constexpr u32 kTriangleBits = 0x77777777;

/// Bit a of a slot's number says that its box lies towards the high end of axis a.
struct alignas(16) WideNode {
  Vec3 origin;
  u32 contents;     // for each slot: 8 a child node; 1, 3 or 7 that many bits' worth of triangles; 0 empty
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
static_assert(sizeof(WideNode) == 80);

/// What the tree knows about a triangle beside its corners.
struct alignas(8) TriangleLabel {
  // The front is the side from which the corners run anticlockwise. Only camera rays heed the first two.
  static constexpr u32 kHiddenFromBack = 1, kHiddenFromFront = 2, kHasAlphaTest = 4;
  static constexpr u32 kIsGlass = 8;  // Query::any treats it as an alpha test

  u32 id;  // for Hit
  u32 flags;
};

/// Stored by axis, so that the watertight test's permutation of the axes is only a choice of addresses.
struct PackedTriangle {
  struct alignas(16) Row {
    Vec3 coordinates;  // one for each corner
    u32 word;
  } rows[3];

  static TL_INLINE PackedTriangle from(const Triangle& triangle, TriangleLabel label) {
    const Vec3 a = triangle.v[0], b = triangle.v[1], c = triangle.v[2];
    return {{{{a.x, b.x, c.x}, label.id}, {{a.y, b.y, c.y}, label.flags}, {{a.z, b.z, c.z}, 0}}};
  }
  TL_INLINE u32 id() const { return rows[0].word; }
  TL_INLINE u32 flags() const { return rows[1].word; }
};

/// The root is node 0.
struct TreeView {
  const WideNode* nodes;
  const PackedTriangle* triangles;
};

}  // namespace twinlight
