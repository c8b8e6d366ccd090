// Code for a warp that also runs on the CPU, where the 32 lanes become a loop. Lanes talk through the scratch
// struct of for_each_warp. Within one call below, no lane may read what another lane writes. Code between the
// calls is the same for all lanes.
#pragma once

#include "core/portable.h"

namespace twinlight {

inline constexpr int kWarpSize = 32;
inline constexpr u32 kAllLanes = ~0u;

/// Runs step(lane) on every lane and returns the answers, one bit a lane.
template <class Step>
TL_INLINE u32 lanes_where(Step step) {
#ifdef __CUDA_ARCH__
  __syncwarp();
  const bool answer = step(threadIdx.x % kWarpSize);
  __syncwarp();
  return __ballot_sync(kAllLanes, answer);
#else
  u32 answers = 0;
  for (u32 lane = 0; lane < kWarpSize; ++lane) answers |= u32(step(lane)) << lane;
  return answers;
#endif
}

template <class Step>
TL_INLINE void for_each_lane(Step step) {
  lanes_where([&](u32 lane) {
    step(lane);
    return false;
  });
}

/// As the two above, for only some lanes. A CPU then has no branch to guess for each.
template <class Step>
TL_INLINE u32 lanes_where(u32 among, Step step) {
#ifdef __CUDA_ARCH__
  return lanes_where([&](u32 lane) { return (among >> lane & 1) && step(lane); });
#else
  u32 answers = 0;
  while (among) {
    const u32 lane = take_lowest(among);
    answers |= u32(step(lane)) << lane;
  }
  return answers;
#endif
}

template <class Step>
TL_INLINE void for_each_lane(u32 among, Step step) {
  lanes_where(among, [&](u32 lane) {
    step(lane);
    return false;
  });
}

}  // namespace twinlight
