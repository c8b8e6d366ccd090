// A CPU's layout of the tree: eight boxes or eight triangles side by side, ready for SIMD lanes.
#pragma once

#include "bvh/wide_tree.h"
#include "compute/cpu/lane_vectors.h"

namespace twinlight {

/// What a slot holds: a kind in the low two bits, and above them a place or a number.
struct Link {
  enum Kind : u8 { node, leaf, instance, end };
  static constexpr size_t kPlaceBytes = 32;
  static constexpr size_t kMostBytes = kPlaceBytes << 30;

  u32 bits;

  static constexpr Link to(Kind kind, size_t number) { return {u32(number << 2 | kind)}; }
  static Link at(Kind kind, size_t byte) { return to(kind, byte / kPlaceBytes); }

  Kind kind() const { return Kind(bits & 3); }
  u32 number() const { return bits >> 2; }
  /// Of a node or a leaf. For any other kind it is a harmless address to prefetch.
  const u8* target(const u8* tree) const { return tree + size_t(bits & ~3u) * (kPlaceBytes / 4); }
};

struct alignas(Link::kPlaceBytes) LaneNode {
  Floats planes[3][2];  // low and high. An empty slot's are +infinity and -infinity.
  Link links[kLanes];
};

/// Unused lanes hold points.
struct alignas(Link::kPlaceBytes) LaneLeaf {
  Vec3Of<Floats> along[3];  // for each axis, the three corners
  TriangleLabel labels[kLanes];

  void set(int lane, const Triangle& triangle, TriangleLabel label) {
    const Vec3 a = triangle.v[0], b = triangle.v[1], c = triangle.v[2];
    set_lane(along[0], lane, {a.x, b.x, c.x});
    set_lane(along[1], lane, {a.y, b.y, c.y});
    set_lane(along[2], lane, {a.z, b.z, c.z});
    labels[lane] = label;
  }
};

}  // namespace twinlight
