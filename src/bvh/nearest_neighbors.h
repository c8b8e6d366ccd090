// For each cluster of a short row, the neighbour with which it would make the smallest box. A GPU's warp
// gives each cluster a lane, and a CPU takes eight at a time.
#pragma once

#include "compute/warp.h"
#include "core/geometry.h"

#ifndef __CUDACC__
#include "compute/cpu/lane_vectors.h"
#endif

namespace twinlight {

inline constexpr int kSearchRadius = 8;

// Areas that agree in these bits are equal. Nested boxes of nearly one size would form a chain, which leaves
// a CPU's lanes empty.
inline constexpr int kAreaBits = TL_DEVICE_OR_HOST(0x7fffffe0, 0x7fff8000);

/// Lower is better. Ties go by own ^ other: both sides agree on that, and equal boxes pair up.
template <Real F, class Int>
TL_INLINE Int pairing_cost(Vec3Of<F> merged_size, Int own, Int other) {
  const F area = fused(merged_size.x + merged_size.y, merged_size.z, merged_size.x * merged_size.y);
  return (bits_of(area) & kAreaBits) | (own ^ other);
}

#ifdef __CUDACC__

/// A whole warp calls it. There are from 2 to kWarpSize boxes.
TL_INLINE void find_nearest(const Box* boxes, u32 count, u32* nearest) {
  for_each_lane([&](u32 lane) {
    if (lane >= count) return;
    const Box own = boxes[lane];
    u32 best = kNone;
    TL_UNROLL
    for (u32 i = 0; i <= 2 * kSearchRadius; ++i) {
      const u32 other = lane + i - kSearchRadius;
      if (i != kSearchRadius && other < count)
        best = min_of(best, pairing_cost<float>(merge(own, boxes[other]).size(), lane, other));
    }
    nearest[lane] = lane ^ (best & 31);
  });
}

#else

[[gnu::flatten]] inline void find_nearest(const Box* boxes, u32 count, u32* nearest) {
  constexpr int kNoPair = 0x7fffffff, kRow = kWarpSize + kLanes;
  const Ints lanes = lane_numbers();
  float sides[6][kRow];
  for (u32 first = 0; first < count + kLanes; first += kLanes) {
    const Ints index = min_of(lanes + int(first), int(count - 1));
    for (int side = 0; side < 6; side += 2) {
      const Pair<Floats> both = gather_neighbors<float>(&boxes->low.x + side, sizeof(Box), index);
      both.first.store(sides[side] + first);
      both.second.store(sides[side + 1] + first);
    }
  }
  const auto corner = [&](int side, u32 first) -> Vec3Of<Floats> {
    return {Floats::load(sides[side] + first), Floats::load(sides[side + 1] + first),
            Floats::load(sides[side + 2] + first)};
  };

  // Each pair is weighed once. Entry kLanes + i of a row is for cluster i and one further on.
  int costs[kSearchRadius][kRow];
  for (auto& row : costs) Ints(kNoPair).store(row);
  for (u32 first = 0; first < count; first += kLanes) {
    const Vec3Of<Floats> low = corner(0, first), high = corner(3, first);
    for (int step = 1; step <= kSearchRadius; ++step) {
      const Ints own = lanes + int(first), other = own + step;
      const auto size = max_of(high, corner(3, first + step)) - min_of(low, corner(0, first + step));
      select(other < int(count), pairing_cost<Floats>(size, own, other), kNoPair)
          .store(costs[step - 1] + kLanes + first);
    }
  }
  for (u32 first = 0; first < count; first += kLanes) {
    Ints best = kNoPair;
    for (int step = 1; step <= kSearchRadius; ++step) {
      const int* own = costs[step - 1] + kLanes + first;
      best = min_of(best, min_of(Ints::load(own), Ints::load(own - step)));
    }
    ((lanes + int(first)) ^ (best & 31)).store(nearest + first);
  }
}

#endif

}  // namespace twinlight
