// One ray's walk through the wide tree, cut into steps so that a warp can interleave its lanes' walks. The
// order of a ray's steps never depends on other rays, so every device finds the same hit.
// Include it only from sources that are compiled as EXACT.
#pragma once

#include "bvh/triangle_test.h"

#if defined(__CUDACC__)
#include "bvh/cuda/box_test_half.cuh"
#elif defined(__AVX2__)
#include "bvh/cpu/box_test_avx2.h"
#else
#include "bvh/cpu/box_test_portable.h"
#endif

namespace twinlight {

enum class Query : u8 {
  visible,  // the closest hit, leaving out the sides that TriangleLabel hides from the camera
  closest,
  any,
};

/// The alpha test of a scene that has none. Triangles' flags are then never read.
struct AllSolid {
  TL_INLINE bool operator()(u32 /*ray_index*/, Hit /*hit*/) const { return true; }
};

/// The children of one node that are still to be visited: the stack has one entry a level, not one a child.
struct alignas(8) Siblings {
  u32 first;
  // Bit 3 of each nibble: waiting, with the nibbles in the ray's order. Bit 0: exists, in slot order.
  u32 bits;

  TL_INLINE bool any_waiting() const { return bits & kChildBits; }
};

template <Query kQuery>
class Traversal {
 public:
  TL_INLINE void start(const Ray& ray) {
    const Vec3 inverse = safe_inverse(ray.direction);
    boxes_ = BoxTest(ray.origin, inverse);
    triangle_test_ = TriangleTest(ray, inverse);
    octant_ = u32(inverse.x > 0) | u32(inverse.y > 0) << 1 | u32(inverse.z > 0) << 2;
    hit_ = {ray.t_max, 0, 0, kNone};
    siblings_ = {0, 8};
    waiting_triangles_ = depth_ = 0;
  }

  TL_INLINE void stop() { siblings_.bits = waiting_triangles_ = 0; }
  TL_INLINE bool wants_triangle() const { return waiting_triangles_; }
  TL_INLINE bool wants_node() const { return !wants_triangle() && siblings_.any_waiting(); }
  TL_INLINE bool is_done() const { return !wants_triangle() && !siblings_.any_waiting(); }
  TL_INLINE Hit hit() const { return hit_; }

  /// The stack is the caller's: as a member, it would drag this whole object into the GPU's local memory.
  TL_INLINE void visit_node(TreeView tree, Siblings (&stack)[kMaxTreeDepth]) {
    const u32 bit = highest_bit(siblings_.bits & kChildBits);
    const u32 earlier = siblings_.bits & kChildBits >> 3 & bits_below((bit - 3) ^ 4 * octant_);
    siblings_.bits ^= 1u << bit;
    const WideNode& node = load_constant(tree.nodes + (siblings_.first + count_bits(earlier)));

    const u32 touched = boxes_.touched(node, hit_.t) & node.contents;
    first_triangle_ = node.first_triangle;
    triangles_ = node.contents & kTriangleBits;
    waiting_triangles_ = touched & kTriangleBits;
    if (touched & kChildBits) {
      if (siblings_.any_waiting()) stack[depth_++] = siblings_;
      siblings_ = {node.first_child, in_ray_order(touched & kChildBits) | (node.contents & kChildBits) >> 3};
    } else if (!siblings_.any_waiting() && depth_ > 0) {
      siblings_ = stack[--depth_];
    }
  }

  /// is_solid(ray_index, hit) is asked only about triangles with an alpha test. It may be asked twice about
  /// one that was split, and must then answer the same.
  template <class AlphaTest>
  TL_INLINE void test_triangle(TreeView tree, u32 ray_index, const AlphaTest& is_solid) {
    const u32 bit = highest_bit(waiting_triangles_);
    waiting_triangles_ ^= 1u << bit;
    const PackedTriangle& triangle =
        tree.triangles[first_triangle_ + count_bits(triangles_ & bits_below(bit))];
    const auto accepts = [&](Hit candidate, bool is_from_back) {
      const u32 hidden = is_from_back ? TriangleLabel::kHiddenFromBack : TriangleLabel::kHiddenFromFront;
      if (kQuery == Query::visible && triangle.flags() & hidden) return false;
      constexpr u32 kAsks =
          TriangleLabel::kHasAlphaTest | (kQuery == Query::any ? TriangleLabel::kIsGlass : 0);
      return !(triangle.flags() & kAsks) || is_solid(ray_index, candidate);
    };
    if (triangle_test_.improve(triangle, hit_, accepts) && kQuery == Query::any) stop();
  }

 private:
  // Moves nibble i to nibble i ^ octant. The highest is then the nearest, roughly, with no sorting.
  TL_INLINE u32 in_ray_order(u32 x) const {
    const u32 shift = 4 * (octant_ & 1);
    x = (x << shift & 0xf0f0f0f0) | (x >> shift & 0x0f0f0f0f);
    return TL_DEVICE_OR_HOST(
        permute_bytes(x, 0, 0x3210 ^ 0x1111 * (octant_ >> 1)),
        std::rotl(octant_ & 2 ? __builtin_bswap32(x) : x, int(16 * ((octant_ >> 1 ^ octant_ >> 2) & 1))));
  }

  BoxTest boxes_;
  TriangleTest triangle_test_;
  Hit hit_;
  Siblings siblings_;
  u32 octant_, depth_;
  u32 first_triangle_, triangles_, waiting_triangles_;
};

/// The whole walk. The direction's length should be within a few powers of ten of 1.
template <Query kQuery, class AlphaTest = AllSolid>
TL_INLINE Hit trace_ray(TreeView tree, const Ray& ray, u32 ray_index = 0, const AlphaTest& is_solid = {}) {
  Siblings stack[kMaxTreeDepth];
  Traversal<kQuery> walk;
  for (walk.start(ray); !walk.is_done();) {
    walk.visit_node(tree, stack);
    while (walk.wants_triangle()) walk.test_triangle(tree, ray_index, is_solid);
  }
  return walk.hit();
}

}  // namespace twinlight
