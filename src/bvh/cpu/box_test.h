// Rays against boxes in fp32. No test misses a box that a ray touches.
#pragma once

#include "bvh/cpu/node.h"
#include "bvh/triangle_test.h"

namespace twinlight {

/// Distances are compared by their bits, as integers, which is faster. A box counts as touched if a ray
/// enters it at most this many steps of a float too late.
inline constexpr int kBoxTolerance = 16;

/// On one axis, plane p is at distance p * slope + base, give or take the pad.
struct PlaneDistance {
  Floats slope, base, pad;

  /// The pad covers the slack, the base's rounding, and what safe_inverse adds.
  static PlaneDistance of(Floats origin, Floats direction, Floats slack) {
    const Floats slope = safe_inverse(direction);
    return {slope, -origin * slope,
            (abs_of(origin) * 0x1p-22f + (slack * 1.001f + 0x1p-57f)) * abs_of(slope)};
  }

  /// The pads allow for either rounding.
  static Ints bits_at(Floats plane, Floats slope, Floats padded_base) {
#ifdef __FP_FAST_FMAF
    return bits_of(fused(plane, slope, padded_base));
#else
    return bits_of(plane * slope + padded_base);
#endif
  }
};

/// The bits of the distance at which a box is entered, or -1 if it is not by t_max. distance(axis, is_far)
/// gives those of its planes.
template <class Distance>
TL_INLINE Ints box_entry(const Distance& distance, Floats t_max) {
  const Ints enter = max_of(max_of(distance(0, 0), distance(1, 0)), max_of(distance(2, 0), 0));
  const Ints leave = min_of(min_of(distance(0, 1), distance(1, 1)), min_of(distance(2, 1), bits_of(t_max)));
  return enter | (enter > leave + kBoxTolerance);
}

/// Against a node's eight boxes.
class LaneBoxTest {
 public:
  /// For one ray, to which every box counts as larger by `slack` on each side.
  void aim(Vec3 origin, Vec3 direction, Vec3 slack) {
    set(PlaneDistance::of(sides(origin, origin), sides(direction, direction), sides(slack, slack)));
  }

  /// For all rays whose origins and directions lie in these boxes. The directions agree in their signs.
  void aim_bundle(Box origins, Box directions) {
    const Floats low = sides(directions.low, directions.low), high = sides(directions.high, directions.high);
    // Near planes are reached first from the front and at the highest speed, and far planes last from the
    // back.
    const Ints takes_high = bits_of(low) ^ !far_lanes();
    set(PlaneDistance::of(
        select(takes_high, sides(origins.high, origins.high), sides(origins.low, origins.low)),
        select(takes_high, high, low), 0.0f));
  }

  const Vec3& inverse_direction() const { return *reinterpret_cast<const Vec3*>(slopes_); }
  /// As slots.h has it.
  u32 octant() const { return ~sign_bits(Ints::load(slopes_)) & 7; }

  const Floats& planes(const LaneNode& node, int axis, int is_far) const {
    return *reinterpret_cast<const Floats*>(reinterpret_cast<const u8*>(node.planes) +
                                            offsets_[4 * is_far + axis]);
  }

  /// Of each slot, as box_entry gives it.
  template <bool kIsBundle = false>
  Ints entries(const LaneNode& node, float t_max) const {
    const auto distance = [&](int axis, int is_far) {
      return PlaneDistance::bits_at(planes(node, axis, is_far), slopes_[kIsBundle ? 4 * is_far + axis : axis],
                                    bases_[4 * is_far + axis]);
    };
    return box_entry(distance, t_max);
  }

 private:
  // The low four lanes are for the near planes, and the high four for the far ones.
  static Floats sides(Vec3 near, Vec3 far) {
    return Floats::Vector{near.x, near.y, near.z, near.z, far.x, far.y, far.z, far.z};
  }
  static Ints far_lanes() { return Ints::Vector{0, 0, 0, 0, -1, -1, -1, -1}; }

  void set(const PlaneDistance& distance) {
    constexpr int kRow = sizeof(Floats);
    const Ints low_rows = lane_by_lane<int>([](int lane) { return lane % 4 * 2 * kRow; });
    (low_rows | (((bits_of(distance.slope) >> 31) ^ far_lanes()) & kRow)).store(offsets_);
    (distance.base + select(far_lanes(), distance.pad, -distance.pad)).store(bases_);
    distance.slope.store(slopes_);
  }

  float slopes_[kLanes], bases_[kLanes];
  u32 offsets_[kLanes];  // of the planes in a node, in bytes
};

}  // namespace twinlight
