// Putting eight lanes in order, without a branch.
#pragma once

#include <array>
#include <utility>

#include "compute/cpu/lanes.h"

namespace twinlight {

/// Compares each lane with lane ^ kPartner. Of the two, the one that has kLater's bit gets the lower key.
template <int kPartner, int kLater>
TL_INLINE Ints exchange(Ints keys) {
  return [&]<int... kLane>(std::integer_sequence<int, kLane...>) {
    const Ints other = __builtin_shufflevector(keys.v, keys.v, (kLane ^ kPartner)...);
    return Ints(__builtin_shufflevector(max_of(keys, other).v, min_of(keys, other).v,
                                        (kLane & kLater ? kLane + kLanes : kLane)...));
  }(std::make_integer_sequence<int, kLanes>());
}

/// The values in falling order, each with its lane's number in place of its low three bits. Batcher 1968,
/// "Sorting Networks and Their Applications".
TL_INLINE Ints sorted_lanes(Ints values) {
  Ints keys = (values & ~7) | lane_numbers();
  keys = exchange<1, 1>(keys);
  keys = exchange<1, 1>(exchange<3, 2>(keys));
  return exchange<1, 1>(exchange<2, 2>(exchange<7, 4>(keys)));
}

/// Looks only at the low three bits of each index.
TL_INLINE Ints permuted(Ints values, Ints indices) {
#ifdef __AVX2__
  return Ints::Vector(_mm256_permutevar8x32_epi32(__m256i(values.v), __m256i(indices.v)));
#else
  return lane_by_lane<int>([&](int lane) { return values[indices[lane] & 7]; });
#endif
}

/// For each set of lanes to leave out: the others, a nibble each.
using LaneLists = std::array<u32, 1 << kLanes>;

/// Entry k lists the lanes in the order of lane ^ k.
inline constexpr auto kLaneLists = [] {
  std::array<LaneLists, kLanes> all = {};
  for (u32 key = 0; key < kLanes; ++key)
    for (u32 left_out = 0; left_out < 1 << kLanes; ++left_out)
      for (u32 rank = 0, place = 0; rank < kLanes; ++rank)
        if (const u32 lane = rank ^ key; !(left_out >> lane & 1)) all[key][left_out] |= lane << 4 * place++;
  return all;
}();

/// From a list to indices for permuted().
TL_INLINE Ints unpacked(u32 list) {
  return Ints(int(list)) >> lane_by_lane<int>([](int lane) { return 4 * lane; });
}

}  // namespace twinlight
