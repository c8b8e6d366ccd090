// Structs that are templates on their real, and hold nothing but its numbers. Arrays keep them for one float;
// here eight of those become one struct of lanes, and go back.
#pragma once

#include "compute/cpu/lane_vectors.h"

namespace twinlight {

template <class Record>
inline constexpr int kRowsOf = sizeof(Record) / sizeof(Vec4);

template <template <class> class Record>
TL_INLINE Record<Floats> gather(const Record<float>* array, Ints index) {
  constexpr int kRows = kRowsOf<Record<float>>;
  std::array<Vec4Of<Floats>, kRows> rows;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const StoredIndices indices(index * kRows);
#pragma GCC unroll 8
  for (int row = 0; row < kRows; ++row)
    rows[row] = gather(reinterpret_cast<const Vec4*>(array) + row, indices);
  return std::bit_cast<Record<Floats>>(rows);
}

/// Writes the lanes where `among` holds one after another.
template <template <class> class Record>
TL_INLINE void store_packed(Record<float>* to, Ints among, const Record<Floats>& wide) {
  Record<float> unwanted;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  Vec4* places[kLanes];
  const u32 wanted = sign_bits(among);
#pragma GCC unroll 8
  for (int lane = 0; lane < kLanes; ++lane)
    places[lane] =
        reinterpret_cast<Vec4*>(wanted >> lane & 1 ? to + count_bits(wanted & bits_below(lane)) : &unwanted);

  const auto words = std::bit_cast<std::array<Floats, sizeof wide / sizeof(Floats)>>(wide);
#pragma GCC unroll 8
  for (int row = 0; row < kRowsOf<Record<float>>; ++row) {
    const std::array<Floats, 4> pairs =
        transposed({words[4 * row], words[4 * row + 1], words[4 * row + 2], words[4 * row + 3]});
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; ++lane) {
      const Floats::Vector both = pairs[lane].v;
      const auto low = __builtin_shufflevector(both, both, 0, 1, 2, 3),
                 high = __builtin_shufflevector(both, both, 4, 5, 6, 7);
      std::memcpy(places[lane] + row, &low, sizeof low);
      std::memcpy(places[lane + 4] + row, &high, sizeof high);
    }
  }
}

}  // namespace twinlight
