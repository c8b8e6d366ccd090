// The teams of cpu_team.h on a GPU: a warp and a block. Each lives in shared memory.
#pragma once

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "compute/cuda/warp.cuh"
#include "compute/device.h"
#include "raster/clusters/cluster.h"
#include "raster/clusters/rank.h"

namespace twinlight {

struct SmallTeam {
  static constexpr int kThreads = kWarpSize, kBlocksPerSm = 32;

  __device__ static void for_each(int count, auto visit) {
    for (int i = lane_index(); i < count; i += kWarpSize) visit(i);
    __syncwarp();
  }

  __device__ static u32 largest(int count, auto value_of) {
    u32 own = 0;
    for_each(count, [&](int i) { own = max_of<u32>(own, value_of(i)); });
    return warp_max(own);
  }

  __device__ static u32 sum(int count, auto value_of) {
    int own = 0;
    for_each(count, [&](int i) { own += value_of(i); });
    return from_lane(inclusive_sum(own), kWarpSize - 1);
  }
};

template <int kItems>
class LargeTeam {
 public:
  static constexpr int kThreads = 256, kBlocksPerSm = 4;

  __device__ static void for_each(int count, auto visit) {
    for (int i = int(threadIdx.x); i < count; i += kThreads) visit(i);
    __syncthreads();
  }

  __device__ u32 largest(int count, auto value_of) {
    return reduce(count, value_of, [](u32 a, u32 b) { return max_of(a, b); });
  }
  __device__ u32 sum(int count, auto value_of) {
    return reduce(count, value_of, [](u32 a, u32 b) { return a + b; });
  }

  template <int kMost>
  __device__ void running_sums(int count, auto value_of, u16 (&sums)[kMost]) {
    u32 own[divide_up(kMost, kThreads)];
    load(own, count, value_of, 0);
    Scan(storage_.scan).InclusiveSum(own, own);
    store(own, sums);
  }

  template <int kWanted>
  __device__ void lowest(int count, auto rank_of, u32 (&lowest)[kWanted]) {
    u32 own[kItemsPerThread];
    load(own, count, rank_of, kLastRank);
    Sort(storage_.sort).Sort(own, kRankIndexBits);  // stable, so the index bits are in order already
    store(own, lowest);
  }

  template <int kMost>
  __device__ void first_equals(int count, const Points<kMost>& points, u16 (&firsts)[kMost]) {
    u32* slots = storage_.slots;
    for_each(1 << kSlotBits, [&](int slot) { slots[slot] = kNone; });
    for_each(count, [&](int i) {
      u32 slot = hash_of(points[i], kSlotBits);
      for (u32 other = 0;
           (other = atomicCAS(&slots[slot], kNone, i)) != kNone && points[int(other)] != points[i];)
        slot = (slot + 1) & bits_below(kSlotBits);
      atomicMin(&slots[slot], i);
      firsts[i] = slot;
    });
    for_each(count, [&](int i) { firsts[i] = slots[firsts[i]]; });
  }

 private:
  static constexpr int kItemsPerThread = divide_up(kItems, kThreads);
  static constexpr int kSlotBits = 10;
  using Reduce = cub::BlockReduce<u32, kThreads>;
  using Scan = cub::BlockScan<u32, kThreads>;
  using Sort = cub::BlockRadixSort<u32, kThreads, kItemsPerThread>;

  __device__ u32 reduce(int count, auto value_of, auto combine) {
    u32 own = 0;
    for_each(count, [&](int i) { own = combine(own, u32(value_of(i))); });
    own = Reduce(storage_.reduce).Reduce(own, combine);
    for_each(1, [&](int) { result_ = own; });
    return result_;
  }

  // Each thread holds kOwn consecutive items.
  template <int kOwn>
  __device__ static void load(u32 (&own)[kOwn], int count, auto value_of, u32 padding) {
    const int first = int(threadIdx.x) * kOwn;
    TL_UNROLL
    for (int i = 0; i < kOwn; ++i) own[i] = first + i < count ? value_of(first + i) : padding;
  }

  template <int kOwn, class T, int kCount>
  __device__ static void store(const u32 (&own)[kOwn], T (&all)[kCount]) {
    const int first = int(threadIdx.x) * kOwn;
    TL_UNROLL
    for (int i = 0; i < kOwn; ++i)
      if (first + i < kCount) all[first + i] = own[i];
    __syncthreads();
  }

  union {
    typename Reduce::TempStorage reduce;
    typename Scan::TempStorage scan;
    typename Sort::TempStorage sort;
    u32 slots[1 << kSlotBits];  // of a hash table
  } storage_;
  u32 result_;
};

template <class Team, class Scratch, class Step>
__global__ void __launch_bounds__(Team::kThreads, blocks_that_fit(Team::kThreads, Team::kBlocksPerSm))
    team_kernel(const __grid_constant__ Step step) {
  __shared__ Team team;
  __shared__ Scratch scratch;
  step(blockIdx.x, team, scratch);
}

template <class Team, class Scratch, class Step>
void for_each_team(Device& device, u32 count, const Step& step) {
  team_kernel<Team, Scratch><<<count, Team::kThreads, 0, device.stream()>>>(step);
  check(cudaGetLastError());
}

}  // namespace twinlight
