// A rank orders items by a value that is not negative, then by their index, which takes its low bits. Teams
// reduce only such integers, so no result depends on the size of the team.
#pragma once

#include "core/portable.h"

namespace twinlight {

inline constexpr int kRankIndexBits = 12;
inline constexpr u32 kRankIndexMask = (1 << kRankIndexBits) - 1, kLastRank = 0x7fffffff;

TL_INLINE u32 make_rank(float value, int index) {
  return (bits_of(value) & kLastRank & ~kRankIndexMask) | index;
}
TL_INLINE int index_in(u32 rank) { return int(rank & kRankIndexMask); }

}  // namespace twinlight
