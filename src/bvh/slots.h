// Which of a node's eight slots each child gets. Rays visit slots in an order fixed by their direction's
// signs, so a child should sit in the slot of the octant it lies in (Ylitie et al. 2017, section 3.2).
#pragma once

#include "core/math.h"

namespace twinlight {

struct Occupant {
  u32 node;     // kNone in an empty slot
  Vec3 offset;  // of its center from the parent's
};

/// A ray is likely to meet slot s the sooner, the higher s ^ octant is.
TL_INLINE u32 octant_of(Vec3 direction) {
  return u32(direction.x > 0) | u32(direction.y > 0) << 1 | u32(direction.z > 0) << 2;
}

TL_INLINE float octant_match(Vec3 d, u32 slot) {
  return (slot & 1 ? d.x : -d.x) + (slot & 2 ? d.y : -d.y) + (slot & 4 ? d.z : -d.z);
}

/// Swaps pairs while that improves the match. The paper solves the assignment exactly.
TL_INLINE void arrange_by_octant(Occupant (&slots)[8]) {
  for (int round = 0; round < 3; ++round) {
    TL_UNROLL
    for (u32 a = 0; a < 8; ++a) {
      TL_UNROLL
      for (u32 b = a + 1; b < 8; ++b) {
        const Occupant in_a = slots[a], in_b = slots[b];
        const Vec3 apart = in_a.offset - in_b.offset;
        if (octant_match(apart, b) > octant_match(apart, a)) {
          slots[a] = in_b;
          slots[b] = in_a;
        }
      }
    }
  }
}

}  // namespace twinlight
