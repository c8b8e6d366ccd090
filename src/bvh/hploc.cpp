// H-PLOC: Benthin, Meister, Barczak, Mehalwal, Tsakok and Kensler 2024, "Hierarchical Parallel
// Locally-Ordered Clustering". Lanes climb the implicit Morton tree from its leaves (Apetrei 2014).
// Each range of leaves keeps at most 16 clusters; when two ranges meet, a warp merges nearest neighbours.
#include "bvh/stages.h"
#include "compute/sort.h"
#include "compute/warp.h"

namespace twinlight {
namespace {

struct Hploc {
  static constexpr u32 kKept = kWarpSize / 2;
  static constexpr u32 kSearchRadius = 8;

  // Every cluster owns the index of one unused inner node, and a merge uses up the second one's.
  // So no counter hands out nodes, and their numbering does not depend on timing.
  struct alignas(8) Cluster {
    u32 node, spare;
  };
  struct Range {
    u32 first, split, last;  // the second half starts at split
  };
  struct Scratch {
    Range ranges[kWarpSize];
    Cluster clusters[2][kWarpSize];  // read from one copy, compact into the other
    Box boxes[2][kWarpSize];
    u32 nearest[kWarpSize];
  };

  BinaryView tree;
  const u64* codes;
  Cluster* clusters;  // a range's clusters lie at its start, padded with kNone
  u32* meetings;      // for each gap between leaves: the far end of the first range to arrive, or kNone

  TL_HOST_DEVICE void operator()(u32 warp, Scratch& s) const {
    u32 climbing = lanes_where([&](u32 lane) {
      const u32 leaf = warp * kWarpSize + lane;
      s.ranges[lane] = {leaf, leaf, leaf};
      return leaf < tree.leaves;
    });
    while (climbing) {
      climbing = lanes_where([&](u32 lane) { return (climbing >> lane & 1) && climb(s.ranges[lane]); });
      u32 crowded = climbing & lanes_where([&](u32 lane) {
                      const Range range = s.ranges[lane];
                      return range.last - range.first >= kKept || is_root(range);
                    });
      for (; crowded; crowded ^= 1u << highest_bit(crowded)) thin_out(s.ranges[highest_bit(crowded)], s);
    }
  }

  TL_INLINE bool is_root(Range range) const { return range.last - range.first + 1 == tree.leaves; }

  // Whether the leaves at gap a differ less than those at gap b. Positions stand in for equal codes.
  TL_INLINE bool is_narrower(u32 a, u32 b) const {
    const u64 at_a = codes[a] ^ codes[a + 1], at_b = codes[b] ^ codes[b + 1];
    return at_a != at_b ? at_a < at_b : (a ^ (a + 1)) < (b ^ (b + 1));
  }

  // Grows the range to its parent, unless the sibling is not ready: then the sibling's lane will.
  TL_INLINE bool climb(Range& range) const {
    if (is_root(range)) return false;
    const auto [first, split, last] = range;
    const bool rightwards = first == 0 || (last + 1 < tree.leaves && is_narrower(last, first - 1));
    const u32 far_end =
        atomic_exchange_in_order(meetings[rightwards ? last : first - 1], rightwards ? first : last);
    range = rightwards ? Range{first, last + 1, far_end} : Range{far_end, first, last};
    return far_end != kNone;
  }

  TL_INLINE void thin_out(Range range, Scratch& s) const {
    const u32 present = lanes_where([&](u32 lane) {
      const u32 at = lane < kKept ? range.first + lane : range.split + lane - kKept;
      if (at >= (lane < kKept ? range.split : range.last + 1)) return false;
      s.clusters[1][lane] = clusters[at];
      return s.clusters[1][lane].node != kNone;
    });
    for_each_lane([&](u32 lane) {
      if (!(present >> lane & 1)) return;
      const u32 to = count_bits(present & bits_below(lane));
      s.clusters[0][to] = s.clusters[1][lane];
      s.boxes[0][to] = tree.nodes[s.clusters[1][lane].node].box;
    });
    u32 count = count_bits(present), side = 0;
    for (; count > (is_root(range) ? 1 : kKept); side ^= 1) count = merge_neighbours(count, side, s);
    for_each_lane([&](u32 lane) {
      if (lane < kKept && range.first + lane <= range.last)
        clusters[range.first + lane] = lane < count ? s.clusters[side][lane] : Cluster{kNone, kNone};
    });
  }

  // One round of PLOC (Meister and Bittner 2018): clusters that choose each other merge.
  TL_INLINE u32 merge_neighbours(u32 count, u32 side, Scratch& s) const {
    const Box* boxes = s.boxes[side];
    for_each_lane([&](u32 lane) {
      if (lane >= count) return;
      // Ties go by lane ^ other. Both sides agree on that, and equal boxes pair up rather than form a chain.
      const Box own = boxes[lane];
      u32 best = kNone;
      TL_UNROLL
      for (u32 i = 0; i <= 2 * kSearchRadius; ++i) {
        const u32 other = lane + i - kSearchRadius;
        if (i != kSearchRadius && other < count)
          best = min_of(best, (bits_of(merge(own, boxes[other]).half_area()) & 0x7fffffe0) | (lane ^ other));
      }
      s.nearest[lane] = lane ^ (best & 31);
    });
    const u32 survivors = lanes_where([&](u32 lane) {
      return lane < count && (lane < s.nearest[lane] || s.nearest[s.nearest[lane]] != lane);
    });
    for_each_lane([&](u32 lane) {
      if (!(survivors >> lane & 1)) return;
      Cluster cluster = s.clusters[side][lane];
      Box box = boxes[lane];
      if (const u32 other = s.nearest[lane]; s.nearest[other] == lane) {
        const Cluster partner = s.clusters[side][other];
        box = merge(box, boxes[other]);
        tree.nodes[partner.spare] = {box, cluster.node, partner.node};
        tree.parents[cluster.node] = tree.parents[partner.node] = partner.spare;
        cluster.node = partner.spare;
      }
      const u32 to = count_bits(survivors & bits_below(lane));
      s.clusters[side ^ 1][to] = cluster;
      s.boxes[side ^ 1][to] = box;
    });
    return count_bits(survivors);
  }
};

}  // namespace

BinaryTree cluster_pieces(Device& device, const Buffer<Piece>& input, MortonGrid grid) {
  const auto count = u32(input.size());
  const Piece* pieces = input.data();
  Buffer<u64> codes(device, count);
  Buffer<u32> order(device, count);
  u64* keys = codes.data();
  u32* values = order.data();
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) {
    keys[i] = grid.code(pieces[i].box.center());
    values[i] = i;
  });
  sort_pairs(device, codes, order, 3 * MortonGrid::kCodeBitsPerAxis);

  BinaryTree tree = {{device, 2 * count - 1}, {device, 2 * count - 1}, count, kNone};
  Workspace work(device);
  const Hploc hploc = {tree.view(), codes.data(), work.array<Hploc::Cluster>(count), work.array<u32>(count)};
  const u32* sorted = order.data();
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) {
    const Piece piece = pieces[sorted[i]];
    hploc.tree.nodes[i] = {piece.box, piece.triangle, kNone};
    hploc.clusters[i] = {i, count + i - 1};  // the first cluster's spare is never used
    hploc.meetings[i] = hploc.tree.parents[count + i - 1] = kNone;
  });
  device.for_each_warp<Hploc::Scratch>(divide_up(count, u32(kWarpSize)), hploc);
  tree.root = device.read(hploc.clusters).node;
  return tree;
}

}  // namespace twinlight
