// H-PLOC: Benthin, Meister, Barczak, Mehalwal, Tsakok and Kensler 2024, "Hierarchical Parallel
// Locally-Ordered Clustering". Lanes climb the implicit Morton tree from its leaves (Apetrei 2014, "Fast and
// Simple Agglomerative LBVH Construction"). Each range of leaves keeps at most 16 clusters; when two ranges
// meet, a warp merges nearest neighbours.
#include "bvh/nearest_neighbors.h"
#include "bvh/stages.h"

namespace twinlight {
namespace {

struct Hploc {
  static constexpr u32 kKept = kWarpSize / 2;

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
  const u16* gaps;
  Cluster* clusters;  // a range's clusters lie at its start, padded with kNone
  u32* meetings;      // for each gap between leaves: the far end of the first range to arrive, or kNone

  TL_HOST_DEVICE void operator()(u32 warp, Scratch& s) const {
    u32 climbing = lanes_where([&](u32 lane) {
      const u32 leaf = warp * kWarpSize + lane;
      s.ranges[lane] = {leaf, leaf, leaf};
      return leaf < tree.leaves;
    });
    while (climbing) {
      climbing = lanes_where(climbing, [&](u32 lane) { return climb(s.ranges[lane]); });
      u32 crowded = lanes_where(climbing, [&](u32 lane) {
        const Range range = s.ranges[lane];
        return range.last - range.first >= kKept || is_root(range);
      });
      for (; crowded; crowded ^= 1u << highest_bit(crowded)) thin_out(s.ranges[highest_bit(crowded)], s);
    }
  }

  TL_INLINE bool is_root(Range range) const { return range.last - range.first + 1 == tree.leaves; }

  // Whether the leaves at gap a differ less than those at gap b. Positions stand in for equal codes.
  TL_INLINE bool is_narrower(u32 a, u32 b) const {
    return gaps[a] != gaps[b] ? gaps[a] < gaps[b] : (a ^ (a + 1)) < (b ^ (b + 1));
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
    const auto first_lanes = [](u32 count) { return bits_below(min_of(count, kKept)); };
    const u32 stored = first_lanes(range.split - range.first) | first_lanes(range.last + 1 - range.split)
                                                                    << kKept;
    const u32 present = lanes_where(stored, [&](u32 lane) {
      s.clusters[1][lane] = clusters[lane < kKept ? range.first + lane : range.split + lane - kKept];
      return s.clusters[1][lane].node != kNone;
    });
    for_each_lane(present, [&](u32 lane) {
      const u32 to = count_bits(present & bits_below(lane));
      s.clusters[0][to] = s.clusters[1][lane];
      s.boxes[0][to] = tree.nodes[s.clusters[1][lane].node].box;
    });
    u32 count = count_bits(present), side = 0;
    for (; count > (is_root(range) ? 1 : kKept); side ^= 1) count = merge_neighbours(count, side, s);
    for_each_lane(first_lanes(range.last + 1 - range.first), [&](u32 lane) {
      clusters[range.first + lane] = lane < count ? s.clusters[side][lane] : Cluster{kNone, kNone};
    });
  }

  // Clusters that choose each other merge. Meister and Bittner 2018, "Parallel Locally-Ordered Clustering for
  // Bounding Volume Hierarchy Construction".
  TL_INLINE u32 merge_neighbours(u32 count, u32 side, Scratch& s) const {
    const Box* boxes = s.boxes[side];
    find_nearest(boxes, count, s.nearest);
    const u32 survivors = lanes_where(kAllLanes >> (kWarpSize - count), [&](u32 lane) {
      return bool(u32(lane < s.nearest[lane]) | u32(s.nearest[s.nearest[lane]] != lane));
    });
    for_each_lane(survivors, [&](u32 lane) {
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

BinaryTree cluster_pieces(Device& device, const Piece* pieces, const PieceOrder& order) {
  const auto count = u32(order.pieces.size());
  BinaryTree tree = {{device, 2 * count - 1}, {device, 2 * count - 1}, count, kNone};
  Workspace work(device);
  const Hploc hploc = {tree.view(), order.gaps.data(), work.array<Hploc::Cluster>(count),
                       work.array<u32>(count)};
  const u32* sorted = order.pieces.data();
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
