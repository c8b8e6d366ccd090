// One ray's walk through a compressed tree, cut into steps so that a warp can interleave its lanes' walks.
// The order of a ray's steps never depends on other rays. Include it only from sources that are compiled as
// EXACT.
#pragma once

#include "bvh/instance.h"
#include "bvh/query.h"
#include "bvh/slots.h"
#include "bvh/triangle_test.h"

#ifdef __CUDACC__
#include "bvh/cuda/box_test_half.cuh"
#else
#include "bvh/compressed/box_test_float.h"
#endif

namespace twinlight {

/// The children of one node that are still to be visited: the stack has one entry a level, not one a child.
struct alignas(8) Siblings {
  u32 first;
  // Bit 3 of each nibble: waiting, with the nibbles in the ray's order. Bit 0: exists, in slot order.
  u32 bits;

  TL_INLINE bool any_waiting() const { return bits & kChildBits; }
};

/// kInstanced says whether the tree has instances.
template <Query kQuery, bool kInstanced>
class Traversal {
 public:
  /// Leaves 64 registers to a GPU's thread, or 80. With fewer, the walk spills.
  static constexpr int kBlocksPerSm = kInstanced ? 6 : 8;

  /// It is the caller's: as a member, it would drag this whole object into the GPU's local memory.
  struct Stack {
    Siblings entries[kInstanced ? 2 * kMaxTreeDepth + 1 : kMaxTreeDepth];
    Vec3 origin, direction, inverse;  // of the ray in the world; only instances need them
  };

  TL_INLINE void start(TreeView tree, const Ray& ray, Stack& stack) {
    const Vec3 inverse = safe_inverse(ray.direction);
    aim(ray.origin, inverse, Vec3(0));
    triangle_test_ = TriangleTest(ray, inverse);
    hit_ = {ray.t_max, 0, 0, kNone};
    siblings_ = {0, 8};
    waiting_triangles_ = depth_ = 0;
    if constexpr (kInstanced) {
      stack.origin = ray.origin;
      stack.direction = ray.direction;
      stack.inverse = inverse;
      nodes_ = tree.nodes;
      instance_ = kNone;
    }
  }

  TL_INLINE void stop() { siblings_.bits = waiting_triangles_ = 0; }
  TL_INLINE bool wants_triangle() const { return waiting_triangles_; }
  TL_INLINE bool wants_node() const { return !wants_triangle() && siblings_.any_waiting(); }
  TL_INLINE bool is_done() const { return !wants_triangle() && !siblings_.any_waiting(); }
  TL_INLINE Hit hit() const { return hit_; }

  TL_INLINE void visit_node(TreeView tree, Stack& stack) {
    if constexpr (kInstanced)
      if (siblings_.first == kNone) leave_instance(tree, stack);
    const CompressedNode* next = take_sibling(kInstanced ? nodes_ : tree.nodes);
    if constexpr (kInstanced)
      if (instance_ == kNone && next->contents == 0) next = enter_instance(tree, next->first_triangle, stack);
    const CompressedNode& node = load_constant(next);

    const u32 touched = boxes_.touched(node, hit_.t) & node.contents;
    first_triangle_ = node.first_triangle;
    triangles_ = node.contents & kRecordBits;
    waiting_triangles_ = touched & kRecordBits;
    if (touched & kChildBits) {
      if (siblings_.any_waiting()) stack.entries[depth_++] = siblings_;
      siblings_ = {node.first_child, in_ray_order(touched & kChildBits) | (node.contents & kChildBits) >> 3};
    } else if (!siblings_.any_waiting() && depth_ > 0) {
      siblings_ = stack.entries[--depth_];
    }
  }

  template <class AlphaTest>
  TL_INLINE void test_triangle(TreeView tree, u32 ray_index, const AlphaTest& is_solid) {
    const u32 bit = highest_bit(waiting_triangles_);
    waiting_triangles_ ^= 1u << bit;
    const Instance* instance = kInstanced ? tree.instances + instance_ : nullptr;
    const auto* records =
        reinterpret_cast<const PackedTriangle*>(kInstanced ? instance->records : tree.records);
    const PackedTriangle& triangle = records[first_triangle_ + count_bits(triangles_ & bits_below(bit))];
    const auto along = [&](int axis) {
      if (!kInstanced) return triangle.along(axis);
      const Instance::Row& row = load_constant(instance->to_world + axis);
      return row.of_corners<float>(triangle.along(0), triangle.along(1), triangle.along(2));
    };
    const auto id = [&] { return triangle.id() + (kInstanced ? instance->first_id : 0); };
    const auto accepts = [&](Hit candidate, bool is_from_back) {
      return stops_ray(kQuery, triangle.flags(), is_from_back != (kInstanced && instance->is_mirrored),
                       is_solid, ray_index, candidate);
    };
    if (triangle_test_.improve(along, id, hit_, accepts) && kQuery == Query::any) stop();
  }

 private:
  TL_INLINE void aim(Vec3 origin, Vec3 inverse, Vec3 slack) {
    boxes_ = CompressedBoxTest<kInstanced>(origin, inverse, slack);
    octant_ = octant_of(inverse);
  }

  TL_INLINE const CompressedNode* take_sibling(const u8* nodes) {
    const u32 bit = highest_bit(siblings_.bits & kChildBits);
    const u32 earlier = siblings_.bits & kChildBits >> 3 & bits_below((bit - 3) ^ 4 * octant_);
    siblings_.bits ^= 1u << bit;
    return reinterpret_cast<const CompressedNode*>(nodes) + (siblings_.first + count_bits(earlier));
  }

  // Returns its root. An entry without nodes marks the way back, if there is anything to come back for.
  TL_INLINE const CompressedNode* enter_instance(TreeView tree, u32 number, Stack& stack) {
    if (siblings_.any_waiting()) stack.entries[depth_++] = siblings_;
    if (depth_ > 0) stack.entries[depth_++] = {kNone, kChildBits};
    siblings_.bits = 0;
    const Instance& instance = load_constant(tree.instances + number);
    const LocalRay ray = instance.enter(stack.origin, stack.direction);
    aim(ray.origin, safe_inverse(ray.direction), ray.slack);
    nodes_ = instance.nodes;
    instance_ = number;
    return reinterpret_cast<const CompressedNode*>(nodes_);
  }

  TL_INLINE void leave_instance(TreeView tree, const Stack& stack) {
    aim(stack.origin, stack.inverse, Vec3(0));
    nodes_ = tree.nodes;
    instance_ = kNone;
    siblings_ = stack.entries[--depth_];
  }

  // Moves nibble i to nibble i ^ octant. The highest is then the nearest, roughly, with no sorting.
  TL_INLINE u32 in_ray_order(u32 x) const {
    const u32 shift = 4 * (octant_ & 1);
    x = (x << shift & 0xf0f0f0f0) | (x >> shift & 0x0f0f0f0f);
    return TL_DEVICE_OR_HOST(
        permute_bytes(x, 0, 0x3210 ^ 0x1111 * (octant_ >> 1)),
        std::rotl(octant_ & 2 ? __builtin_bswap32(x) : x, int(16 * ((octant_ >> 1 ^ octant_ >> 2) & 1))));
  }

  CompressedBoxTest<kInstanced> boxes_;
  TriangleTest triangle_test_;
  Hit hit_;
  Siblings siblings_;
  u32 octant_, depth_;
  u32 first_triangle_, triangles_, waiting_triangles_;
  const u8* nodes_;  // of the tree that the ray is in
  u32 instance_;     // kNone in the tree of instances
};

/// The whole walk.
template <class Walk, class AlphaTest>
TL_INLINE Hit walk_to_end(TreeView tree, const Ray& ray, u32 ray_index, const AlphaTest& is_solid) {
  typename Walk::Stack stack;
  Walk walk;
  for (walk.start(tree, ray, stack); !walk.is_done();) {
    walk.visit_node(tree, stack);
    while (walk.wants_triangle()) walk.test_triangle(tree, ray_index, is_solid);
  }
  return walk.hit();
}

template <Query kQuery, class AlphaTest>
TL_INLINE Hit walk_compressed(TreeView tree, const Ray& ray, u32 ray_index, const AlphaTest& is_solid) {
  return tree.instances ? walk_to_end<Traversal<kQuery, true>>(tree, ray, ray_index, is_solid)
                        : walk_to_end<Traversal<kQuery, false>>(tree, ray, ray_index, is_solid);
}

}  // namespace twinlight
