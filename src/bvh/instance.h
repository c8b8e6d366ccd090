// A tree of triangles, placed in the world. Only its boxes are tested in its own space. Its triangles are
// moved into the world and tested there, so a ray finds the very bits that it would find in a flattened copy.
#pragma once

#include "bvh/wide_tree.h"

namespace twinlight {

/// A ray in an instance's space. It touches, within `slack` on each axis, every box that holds a triangle
/// which the ray in the world meets.
struct LocalRay {
  Vec3 origin, direction, slack;
};

struct alignas(16) Instance {
  struct alignas(16) Row {
    Vec3 linear;
    float offset;

    /// One coordinate of three corners, with the same bits as Affine::point gives.
    template <Real F>
    TL_INLINE Vec3Of<F> of_corners(Vec3Of<F> x, Vec3Of<F> y, Vec3Of<F> z) const {
      const auto at = [&](F a, F b, F c) {
        return fused(F(linear.x), a, fused(F(linear.y), b, fused(F(linear.z), c, F(offset))));
      };
      return {at(x.x, y.x, z.x), at(x.y, y.y, z.y), at(x.z, y.z, z.z)};
    }
  } to_world[3];
  Basis to_local;
  Vec3 slack_per_reach;
  const u8 *nodes, *records;
  float reach;   // a length that the rounding errors grow with, beside the ray's distance
  u32 first_id;  // is added to the ids in the tree
  u32 is_mirrored;

  /// For a tree that is in the world's space already. Nothing is rounded.
  static TL_INLINE Instance unmoved(TreeView tree) {
    const Vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
    return {{{x, 0}, {y, 0}, {z, 0}}, {x, y, z}, Vec3(0), tree.nodes, tree.records, 0, 0, false};
  }

  /// `box` is that of the tree's triangles. The map must pass can_invert().
  static TL_INLINE Instance of(TreeView tree, Box box, const Affine& map, u32 first_id, bool is_mirrored) {
    // With D the distance from the ray's origin to the translation T, and S the spread: placing a corner is
    // off by 3 roundings of T + S, the local origin by 5 of D, the local direction carries 4 of D + S, and
    // the triangle test has up to 8 of D + S.
    const Basis inverse = inverse_of(map);
    return {{{map.x, map.translation.x}, {map.y, map.translation.y}, {map.z, map.translation.z}},
            inverse,
            magnified(inverse, Vec3(17 * 0x1p-24f)),
            tree.nodes,
            tree.records,
            largest(spread(map, box)) + 0.2f * largest(abs_of(map.translation)),
            first_id,
            is_mirrored};
  }

  /// Whether the slack would be small beside the tree. It is not if the map flattens, or nearly so.
  static TL_INLINE bool can_invert(const Affine& map, Box box) {
    const float gain = largest(magnified(inverse_of(map), Vec3(1)));
    const float extent = largest(magnified({map.x, map.y, map.z}, Vec3(1)));
    return gain * extent < 0x1p12f && gain < 0x1p30f && extent < 0x1p30f &&
           largest(spread(map, box) + abs_of(map.translation)) < 0x1p100f;
  }

  /// Holds the triangles as they are rounded in the world.
  static TL_INLINE Box world_box(const Affine& map, Box box) {
    const Vec3 center = map.point(box.center());
    const Vec3 half = magnified({map.x, map.y, map.z}, box.size() * 0.5f) +
                      (spread(map, box) + abs_of(map.translation)) * 0x1p-20f;
    return {center - half, center + half};
  }

  TL_INLINE LocalRay enter(Vec3 origin, Vec3 direction) const {
    const Vec3 relative = origin - Vec3(to_world[0].offset, to_world[1].offset, to_world[2].offset);
    return {to_local.to_local(relative), to_local.to_local(direction),
            slack_per_reach * (reach + largest(abs_of(relative)))};
  }

 private:
  // The most that each coordinate of a vector within `bound` can come to.
  static TL_INLINE Vec3 magnified(const Basis& rows, Vec3 bound) {
    return Basis{abs_of(rows.x), abs_of(rows.y), abs_of(rows.z)}.to_local(bound);
  }

  static TL_INLINE Vec3 spread(const Affine& map, Box box) {
    return magnified({map.x, map.y, map.z}, max_of(abs_of(box.low), abs_of(box.high)));
  }

  // Infinite if there is none.
  static TL_INLINE Basis inverse_of(const Affine& map) {
    const DVec3 x = map.x, y = map.y, z = map.z;
    const DVec3 a = glm::cross(y, z), b = glm::cross(z, x), c = glm::cross(x, y);
    const double determinant = glm::dot(x, a);
    if (determinant == 0) return {Vec3(kInfinity), Vec3(kInfinity), Vec3(kInfinity)};
    return {DVec3(a.x, b.x, c.x) / determinant, DVec3(a.y, b.y, c.y) / determinant,
            DVec3(a.z, b.z, c.z) / determinant};
  }
};
static_assert(sizeof(Instance) == 128);

}  // namespace twinlight
