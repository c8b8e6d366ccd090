// Picks one of several things by inverting their cumulative chances. Unlike an alias table, that keeps
// stratified numbers stratified.
#pragma once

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

template <u32 kCount>
struct Distribution {
  static_assert(std::has_single_bit(kCount));

  float starts[kCount + 1];  // rising from 0 to 1

  /// Reads one of several that lie among other floats. Each SIMD lane may read another.
  template <Real F>
  struct Reader {
    const float* floats;
    IndexOf<F> first;

    TL_INLINE F start_of(IndexOf<F> index) const { return gather(floats, first + index); }
    TL_INLINE F chance_of(IndexOf<F> index) const { return start_of(index + 1) - start_of(index); }

    /// `random` is in [0, 1). A thing without a chance is never picked.
    TL_INLINE PickOf<F> pick(F random) const {
      IndexOf<F> index = 0;
      TL_UNROLL
      for (int step = kCount / 2; step > 0; step /= 2)
        index = select(start_of(index + step) <= random, index + step, index);
      const F start = start_of(index), chance = start_of(index + 1) - start;
      return {index, chance, min_of((random - start) / chance, kBelowOne)};
    }
  };

  /// Sets chances in proportion to `weights`, and returns their sum.
  double assign(const double* weights) {
    double total = 0, before = 0;
    for (u32 i = 0; i < kCount; ++i) total += weights[i];
    for (u32 i = 0; i < kCount; before += weights[i++]) starts[i] = total > 0 ? float(before / total) : 0;
    starts[kCount] = 1;
    return total;
  }
};

}  // namespace twinlight
