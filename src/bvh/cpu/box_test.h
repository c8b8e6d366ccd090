// A ray against a node's eight boxes in fp32. It never misses a box that the ray touches.
#pragma once

#include "bvh/cpu/node.h"

namespace twinlight {

class LaneBoxTest {
 public:
  /// Distances are compared by their bits, as integers, which is faster. A box counts as touched if the ray
  /// enters it at most this many steps of a float too late.
  static constexpr int kTolerance = 16;

  LaneBoxTest() = default;
  /// Every box counts as larger by `slack` on each side.
  LaneBoxTest(Vec3 origin, Vec3 inverse_direction, Vec3 slack) {
    // Plane p is at distance p * slope + base. The pad covers the base's rounding, and what safe_inverse
    // adds.
    const Vec3 base = -origin * inverse_direction;
    const Vec3 pad = (abs_of(origin) * 0x1p-22f + slack * 1.001f + 0x1p-57f) * abs_of(inverse_direction);
    for (int axis = 0; axis < 3; ++axis) {
      const float slope = component(inverse_direction, axis);
      const auto near = u32((2 * axis + (bits_of(slope) >> 31)) * sizeof(Floats));
      axes_[axis] = {slope, component(base - pad, axis), component(base + pad, axis), near,
                     u32(near ^ sizeof(Floats))};
    }
  }

  /// The bits of the distance at which the ray enters each box, or -1 if it does not by t_max.
  Ints entries(const LaneNode& node, float t_max) const {
    const auto distances = [&](const Axis& axis, u32 offset, float base) {
      const Floats planes = Floats::load(reinterpret_cast<const u8*>(node.planes) + offset);
      return bits_of(multiply_add(planes, axis.slope, base));
    };
    const auto near = [&](int i) { return distances(axes_[i], axes_[i].near_offset, axes_[i].near_base); };
    const auto far = [&](int i) { return distances(axes_[i], axes_[i].far_offset, axes_[i].far_base); };
    const Ints enter = max_of(max_of(near(0), near(1)), max_of(near(2), 0));
    const Ints leave = min_of(min_of(far(0), far(1)), min_of(far(2), bits_of(Floats(t_max))));
    return enter | (enter > leave + kTolerance);
  }

 private:
  struct Axis {
    float slope, near_base, far_base;
    u32 near_offset, far_offset;  // of the planes in a node, in bytes
  };

  // The pads allow for either rounding.
  static Floats multiply_add(Floats a, Floats b, Floats c) {
#ifdef __FP_FAST_FMAF
    return fused(a, b, c);
#else
    return a * b + c;
#endif
  }

  Axis axes_[3];
};

}  // namespace twinlight
