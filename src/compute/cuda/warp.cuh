// Warp-wide building blocks for GPU schedulers. All 32 lanes must call each of them together.
#pragma once

#include "compute/warp.h"

namespace twinlight {

__device__ inline int lane_index() { return int(threadIdx.x % kWarpSize); }
__device__ inline int count_below_lane(u32 mask) { return __popc(mask & ((1u << lane_index()) - 1)); }

// These two are one instruction from sm_80 on, and five shuffles before.
__device__ inline u32 warp_or(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2) value |= __shfl_xor_sync(kAllLanes, value, step);
  return value;
#endif
}

template <class Int>
__device__ inline Int warp_max(Int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kAllLanes, value);
#else
  for (int step = 1; step < kWarpSize; step *= 2)
    value = max_of(value, __shfl_xor_sync(kAllLanes, value, step));
  return value;
#endif
}

/// Another lane's copy of a struct, at one shuffle a word.
template <class T>
__device__ inline T from_lane(T value, int lane) {
  constexpr size_t kWordBytes = 4;
  int words[sizeof(T) / kWordBytes];
  memcpy(words, &value, sizeof(T));
  TL_UNROLL
  for (int& word : words) word = __shfl_sync(kAllLanes, word, lane);
  memcpy(&value, words, sizeof(T));
  return value;
}

/// In PTX, because only there the shuffle also says whether it had a source: half the instructions.
__device__ inline int inclusive_sum(int value) {
  TL_UNROLL
  for (int step = 1; step < kWarpSize; step *= 2)
    asm volatile(
        "{ .reg .b32 below; .reg .pred has;"
        "  shfl.sync.up.b32 below|has, %0, %1, 0, -1;"
        "  @has add.s32 %0, %0, below; }"
        : "+r"(value)
        : "r"(step));
  return value;
}

/// Each lane owns `count` items. They are numbered through the warp and dealt out 32 at a time. Lanes without
/// items must come after all lanes with items.
class Dealer {
 public:
  __device__ explicit Dealer(int count) : end_(inclusive_sum(count)), first_(end_ - count) {}

  /// The number of this lane's first item.
  __device__ int first() const { return first_; }

  /// Calls visit(item, owning lane, whether the item exists) on all lanes.
  template <class Visit>
  __device__ void deal(Visit visit) const {
    const int total = __shfl_sync(kAllLanes, end_, kWarpSize - 1);
    int finished = 0;
    TL_NO_UNROLL
    for (int base = 0; base < total; base += kWarpSize) {
      // A bit marks each owner's last item, so counting the bits below an item finds its owner. The funnel
      // shift gives 0 for distances outside 0 to 31.
      const u32 last_items = warp_or(__funnelshift_lc(0, 1, end_ - 1 - base));
      const int item = base + lane_index();
      visit(item, finished + count_below_lane(last_items), item < total);
      finished += __popc(last_items);
    }
  }

 private:
  int end_, first_;
};

}  // namespace twinlight
