// The tree that rays traverse. A node has eight slots, each for a node or a leaf. How they lie in memory
// suits the device: see compressed/node.h and cpu/node.h.
#pragma once

#include "core/geometry.h"

namespace twinlight {

inline constexpr u32 kMaxTreeDepth = 64;

// A leaf is made of records, each of which is tested in one step. A node's contents are a nibble for each
// slot: 8 for a child node; 1, 3 or 7 for a leaf of that many bits' worth of records; 0 if it is empty.
inline constexpr u32 kChildBits = 0x88888888;
inline constexpr u32 kRecordBits = 0x77777777;

/// What the tree knows about a triangle beside its corners.
struct alignas(8) TriangleLabel {
  // The front is the side from which the corners run anticlockwise. Only camera rays heed the first two.
  static constexpr u32 kHiddenFromBack = 1, kHiddenFromFront = 2, kHasAlphaTest = 4;
  static constexpr u32 kIsGlass = 8;  // Query::any treats it as an alpha test

  u32 id;  // for Hit
  u32 flags;
};

struct Instance;

/// The root is the first node.
struct TreeView {
  const u8* nodes;
  const u8* records;
  const Instance* instances = nullptr;  // if the leaves hold these, and not triangles
};

}  // namespace twinlight
