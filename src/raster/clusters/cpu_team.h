// Building clusters is written once, for a team: one CPU thread here, a warp or a block in cuda_team.cuh. All
// members make each call together, and it returns when all are done. The loops are shaped for the vectorizer.
#pragma once

#include <algorithm>

#include "compute/cpu/lanes.h"
#include "compute/device.h"
#include "raster/clusters/cluster.h"
#include "raster/clusters/rank.h"

namespace twinlight {

struct SmallTeam {
  static void for_each(int count, auto visit) {
    for (int i = 0; i < count; ++i) visit(i);
  }

  static u32 largest(int count, auto value_of) {
    u32 result = 0;
    for (int i = 0; i < count; ++i) result = max_of<u32>(result, value_of(i));
    return result;
  }

  static u32 sum(int count, auto value_of) {
    u32 result = 0;
    for (int i = 0; i < count; ++i) result += value_of(i);
    return result;
  }
};

/// For up to kItems items.
template <int kItems>
struct LargeTeam : SmallTeam {
  /// sums[i] includes value i.
  template <int kMost>
  static void running_sums(int count, auto value_of, u16 (&sums)[kMost]) {
    int total = 0;
    for (int i = 0; i < count; ++i) sums[i] = total += value_of(i);
  }

  /// The lowest ranks, in order.
  template <int kWanted>
  static void lowest(int count, auto rank_of, u32 (&lowest)[kWanted]) {
    constexpr int kKept = kWanted + 4 * kLanes;
    int ranks[kItems + kLanes], kept[kKept];
    for (int i = 0; i < count; ++i) ranks[i] = int(rank_of(i));
    std::fill_n(ranks + count, kLanes, kLastRank);

    // Bisects for a limit that keeps a few more than are wanted. Ranks are distinct, so there is one.
    int limit = kLastRank;
    for (int low = 0, high = limit, below = count; below > kKept || below < min_of(kWanted, count);) {
      (below > kKept ? high : low) = limit;
      limit = low + (high - low) / 2;
      below = int(sum(count, [&](int i) { return ranks[i] < limit; }));
    }
    std::fill_n(kept, kKept, kLastRank);
    int kept_count = 0;
    for (int first = 0; first < count; first += kLanes)
      for (u32 lanes = sign_bits(Ints::load(ranks + first) < limit); lanes;)
        kept[kept_count++] = ranks[first + take_lowest(lanes)];

    for (int i = 0; i < kept_count; ++i)
      if (const u32 place = sum(kKept, [&](int j) { return kept[j] < kept[i]; }); place < kWanted)
        lowest[place] = kept[i];
  }

  /// For each point, the first that equals it.
  template <int kMost>
  static void first_equals(int count, const Points<kMost>& points, u16 (&firsts)[kMost]) {
    constexpr int kSlotBits = 11;
    u16 slots[1 << kSlotBits] = {};  // a point's index plus one
    for (int i = 0; i < count; ++i) {
      const Vec3 point = points[i];
      u32 slot = hash_of(point, kSlotBits);
      while (slots[slot] && points[slots[slot] - 1] != point) slot = (slot + 1) & bits_below(kSlotBits);
      if (!slots[slot]) slots[slot] = i + 1;
      firsts[i] = slots[slot] - 1;
    }
  }
};

/// step(i, team, scratch) for every i below count.
template <class Team, class Scratch, class Step>
void for_each_team(Device& device, u32 count, const Step& step) {
  device.for_each_warp<Scratch>(count, [&](u32 i, Scratch& scratch) {
    Team team;
    step(i, team, scratch);
  });
}

}  // namespace twinlight
