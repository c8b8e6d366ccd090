// A ray against a node's eight boxes in packed fp16, two boxes to an instruction. It never misses a box
// that the ray touches: docs/ray-tree.md derives the pad.
#pragma once

#include "bvh/compressed/node.h"
#include "bvh/cuda/half_pair.cuh"

namespace twinlight {

template <bool kHasSlack>
class CompressedBoxTest {
 public:
  CompressedBoxTest() = default;
  /// With kHasSlack, every box counts as larger by `slack` on each side.
  TL_INLINE CompressedBoxTest(Vec3 origin, Vec3 inverse_direction, Vec3 slack)
      : origin_(origin), inverse_(inverse_direction), slack_(slack * abs_of(inverse_direction) * 1.25f) {
    TL_UNROLL
    for (int axis = 0; axis < 3; ++axis) near_bytes_[axis] = component(inverse_, axis) < 0 ? 0x4341 : 0x4240;
  }

  /// 0xf in the nibble of each slot that the ray may touch before t_max.
  TL_INLINE u32 touched(const CompressedNode& node, float t_max) const {
    // Plane q of an axis is at distance base + q * step.
    const Vec3 step = node.cell() * inverse_, base = (node.origin - origin_) * inverse_;

    // Eleven bits are enough only if distances count from where the ray enters the node, a cell early.
    // Extremes are taken on the floats' bits, because Hopper has three-way ones only for integers.
    int entry_bits = 0;
    TL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float middle = fused(component(step, axis), 127.5f, component(base, axis));
      float reached = fused(fabsf(component(step, axis)), -128.5f, middle);
      if constexpr (kHasSlack) reached -= component(slack_, axis);
      entry_bits = max_of(int(bits_of(reached)), entry_bits);
    }
    const float entry = float_from(entry_bits);
    const float noise = entry * (kPadInCells * 0x1p-19f);  // covers the fp32 steps
    Vec3 pad = {fused(fabsf(step.x), kPadInCells, noise), fused(fabsf(step.y), kPadInCells, noise),
                fused(fabsf(step.z), kPadInCells, noise)};
    if constexpr (kHasSlack) pad += slack_;

    // The axis that the ray crosses fastest sets the scale. One that is over 4096 times slower would
    // overflow, so it gets a smaller scale of its own; its pad outlasts the ray's stay in the node.
    const u32 widest_pad = min_of(min_of(bits_of(pad.x), bits_of(pad.y)), bits_of(pad.z)) + kTimes4096;
    __half2 slopes[3], near_bases[3], far_bases[3];
    TL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float scale = scale_for(max_of(bits_of(component(pad, axis)), widest_pad));
      const float offset = component(base, axis) - entry, scaled_pad = component(pad, axis) * scale;
      const __half2 bases =
          __floats2half2_rn(fused(offset, scale, -scaled_pad), fused(offset, scale, scaled_pad));
      near_bases[axis] = __low2half2(bases);
      far_bases[axis] = __high2half2(bases);
      slopes[axis] = __float2half2_rn(component(step, axis) * scale * 0x1p24f);
    }
    const __half2 limit = __float2half2_rn((t_max - entry + noise) * scale_for(widest_pad));

    u32 slots = 0;
    TL_UNROLL
    for (int pair = 0; pair < 4; ++pair) {
      __half2 near[3], far[3];
      TL_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        // A byte q under a zero byte is the subnormal half q * 2^-24: no conversion is needed.
        const __half2 near_planes = pair_from(permute_bytes(node.planes[axis][pair], 0, near_bytes_[axis]));
        const __half2 far_planes = pair_from(permute_bytes(node.planes[axis][pair], 0, far_bytes(axis)));
        near[axis] = fused(near_planes, slopes[axis], near_bases[axis]);
        far[axis] = fused(far_planes, slopes[axis], far_bases[axis]);
      }
      const __half2 enter = latest_or_zero(near[0], near[1], near[2]);
      const __half2 leave = earliest(far[0], far[1], far[2], limit);
      slots |= __hle2_mask(enter, leave) & (0x000f000fu << 4 * pair);
    }
    return slots;
  }

 private:
  static constexpr float kPadInCells = 0.375f;
  static constexpr u32 kTimes4096 = 12 << 23;  // added to a float's bits

  // Between 1 and 1.125 times 2^-10 / pad, by one integer subtraction; any common scale would do.
  // A slope is then below 2^14 * 1.125 / kPadInCells = 49152, which fits a half.
  static TL_INLINE float scale_for(u32 pad_bits) { return float_from(0x7f000000 - (10 << 23) - pad_bits); }

  TL_INLINE u32 far_bytes(int axis) const { return near_bytes_[axis] ^ 0x0101; }

  Vec3 origin_, inverse_;
  Vec3 slack_;         // as a distance along the ray, with a share for the errors that grow with it
  u32 near_bytes_[3];  // selectors for permute_bytes: bytes 0 and 2, or 1 and 3, each under a zero
};

}  // namespace twinlight
