// Picks one of many things by inverting their cumulative chances. Unlike an alias table, that keeps
// stratified numbers stratified.
#pragma once

#include "core/geometry.h"

namespace twinlight {

struct Pick {
  u32 index;
  float chance;
  float rest;  // where in the thing's share the number fell: uniform in [0, 1) again
};

struct Distribution {
  const float* starts;  // count + 1 of them, rising from 0 to 1
  u32 count;

  TL_INLINE float chance_of(u32 index) const { return starts[index + 1] - starts[index]; }

  /// `random` is in [0, 1). A thing without a chance is never picked.
  TL_INLINE Pick pick(float random) const {
    const u32 index = find_interval(0, count, random, [&](u32 i) { return starts[i]; });
    const float chance = chance_of(index);
    return {index, chance, min_of((random - starts[index]) / chance, 1 - 0x1p-24f)};
  }
};

/// Writes the `count + 1` starts of chances in proportion to weight_of(i), and returns the weights' sum.
template <class WeightOf>
TL_INLINE double write_starts(float* starts, u32 count, WeightOf weight_of) {
  double total = 0, before = 0;
  for (u32 i = 0; i < count; ++i) total += weight_of(i);
  const double scale = total > 0 ? 1 / total : 0;
  for (u32 i = 0; i < count; before += weight_of(i++)) starts[i] = float(before * scale);
  starts[count] = 1;
  return total;
}

}  // namespace twinlight
