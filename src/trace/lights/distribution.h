// Picks one of several things in two reads. Each thing owns a run of equal slots, so stratified numbers stay
// stratified, which an alias table would not let them.
#pragma once

#include <array>

#include "core/math.h"

namespace twinlight {

inline constexpr float kBelowOne = 1 - 0x1p-24f;

template <Real F>
struct PickOf {
  IndexOf<F> index;
  F chance;
  F rest;  // where in the thing's share the number fell: uniform in [0, 1) again
};
using Pick = PickOf<float>;

template <u32 kCount, u32 kSlots>
struct Distribution {
  static_assert(kCount <= 256 && kCount < kSlots && std::has_single_bit(kSlots));

  u32 runs[kCount];  // the first slot, and in the high half how many
  u8 owners[kSlots];

  /// Reads one of an array of them. Each SIMD lane may read another.
  template <Real F>
  struct Reader {
    const Distribution* all;
    IndexOf<F> number;

    TL_INLINE F chance_of(IndexOf<F> index) const { return to_float(run_of(index) >> 16) * (1.0f / kSlots); }

    /// `random` is in [0, 1). The chance is 0 only if nothing has any.
    TL_INLINE PickOf<F> pick(F random) const {
      const F place = random * float(kSlots);
      const IndexOf<F> slot = clamp_from_zero(to_int(place), kSlots - 1);
      const IndexOf<F> index = gather(all->owners, number * int(sizeof(Distribution)) + slot),
                       run = run_of(index);
      const F count = to_float(run >> 16);
      return {index, count * (1.0f / kSlots), min_of((place - to_float(run & 0xffff)) / count, kBelowOne)};
    }

    TL_INLINE IndexOf<F> run_of(IndexOf<F> index) const {
      return gather(all->runs, number * int(sizeof(Distribution) / sizeof(u32)) + index);
    }
  };

  /// Gives a slot to each thing that has any weight, and the others in proportion.
  static Distribution of(const std::array<double, kCount>& weights) {
    double total = 0, so_far = 0;
    u32 spare = kSlots, owners_so_far = 0, first = 0;
    for (const double weight : weights) {
      total += weight;
      spare -= weight > 0;
    }
    Distribution made = {};
    for (u32 i = 0; i < kCount; ++i) {
      if (!(weights[i] > 0)) continue;
      const u32 end = ++owners_so_far + u32(std::lround((so_far += weights[i]) / total * spare));
      made.runs[i] = first | (end - first) << 16;
      while (first < end) made.owners[first++] = u8(i);
    }
    return made;
  }
};

}  // namespace twinlight
