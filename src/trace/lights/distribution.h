// Picks one of several things by inverting their cumulative chances. Unlike an alias table, that keeps
// stratified numbers stratified.
#pragma once

#include "core/math.h"

namespace twinlight {

inline constexpr float kBelowOne = 1 - 0x1p-24f;

struct Pick {
  u32 index;
  float chance;
  float rest;  // where in the thing's share the number fell: uniform in [0, 1) again
};

template <u32 kCount>
struct Distribution {
  static_assert(std::has_single_bit(kCount));

  float starts[kCount + 1];  // rising from 0 to 1

  TL_INLINE float chance_of(u32 index) const { return starts[index + 1] - starts[index]; }

  /// `random` is in [0, 1). A thing without a chance is never picked.
  TL_INLINE Pick pick(float random) const {
    u32 index = 0;
    TL_UNROLL
    for (u32 step = kCount / 2; step > 0; step /= 2) index += starts[index + step] <= random ? step : 0;
    const float chance = chance_of(index);
    return {index, chance, min_of((random - starts[index]) / chance, kBelowOne)};
  }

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
