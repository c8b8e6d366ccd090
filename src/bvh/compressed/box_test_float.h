// What cuda/box_test_half.cuh does, in plain fp32. With it a machine without a GPU can walk a compressed
// tree.
#pragma once

#include "bvh/compressed/node.h"
#include "compute/cpu/lanes.h"

namespace twinlight {

template <bool kHasSlack>
class CompressedBoxTest {
 public:
  CompressedBoxTest() = default;
  CompressedBoxTest(Vec3 origin, Vec3 inverse_direction, Vec3 slack)
      : origin_(origin), inverse_(inverse_direction), slack_(slack * abs_of(inverse_direction)) {}

  /// 0xf in the nibble of each slot that the ray may touch before t_max.
  u32 touched(const CompressedNode& node, float t_max) const {
    // Plane q of an axis is at distance base + q * step. Both sides move outwards by the rounding error.
    const Vec3 base = (node.origin - origin_) * inverse_, step = node.cell() * inverse_;
    const Vec3 pad = abs_of(base) * 0x1p-21f + abs_of(step) * 0x1p-12f + slack_ * 1.001f;
    Floats enter = 0.0f, leave = t_max;
    for (int axis = 0; axis < 3; ++axis) {
      const Ints planes =
          lane_by_lane<int>([&](int slot) { return int(node.planes[axis][slot % 4] >> 16 * (slot / 4)); });
      const int near_shift = inverse_[axis] < 0 ? 8 : 0;
      const Floats near = to_float(planes >> near_shift & 255),
                   far = to_float(planes >> (8 - near_shift) & 255);
      enter = max_of(enter, near * step[axis] + (base[axis] - pad[axis]));
      leave = min_of(leave, far * step[axis] + (base[axis] + pad[axis]));
    }
    const Ints touches = enter <= leave;
    u32 slots = 0;
    for (int slot = 0; slot < 8; ++slot) slots |= u32(touches[slot]) & 0xfu << 4 * slot;
    return slots;
  }

 private:
  Vec3 origin_, inverse_, slack_;
};

}  // namespace twinlight
