// Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection".
#pragma once

#include "bvh/wide_tree.h"

namespace twinlight {

/// Keeps an axis-parallel ray finite. Up to t = 2^32, it strays by under 2^-14 of the smallest cell.
TL_INLINE float safe_inverse(float x) { return 1 / copysignf(max_of(fabsf(x), 0x1p-90f), x); }
TL_INLINE Vec3 safe_inverse(Vec3 v) { return {safe_inverse(v.x), safe_inverse(v.y), safe_inverse(v.z)}; }

class TriangleTest {
 public:
  TriangleTest() = default;
  TL_INLINE TriangleTest(const Ray& ray, Vec3 inverse_direction)
      : z_(largest_axis(abs_of(ray.direction))), x_(z_ == 2 ? 0 : z_ + 1), y_(x_ == 2 ? 0 : x_ + 1) {
    origin_ = {component(ray.origin, x_), component(ray.origin, y_), component(ray.origin, z_)};
    const float scale = component(inverse_direction, z_);
    shear_ = {-component(ray.direction, x_) * scale, -component(ray.direction, y_) * scale, scale};
  }

  /// Replaces the hit if this one is nearer, or as near with a lower id, and accepts(hit, is_from_back).
  template <class Accepts>
  TL_INLINE bool improve(const PackedTriangle& triangle, Hit& hit, const Accepts& accepts) const {
    const Vec3 z = load_constant(triangle.rows + z_).coordinates - origin_.z;
    const Vec3 x = sheared(load_constant(triangle.rows + x_).coordinates, origin_.x, shear_.x, z);
    const Vec3 y = sheared(load_constant(triangle.rows + y_).coordinates, origin_.y, shear_.y, z);
    const Vec3 edges = {determinant(x.y, y.z, x.z, y.y), determinant(x.z, y.x, x.x, y.z),
                        determinant(x.x, y.y, x.y, y.x)};
    if (smallest(edges) < 0 && largest(edges) > 0) return false;
    const float normalize = 1 / (edges.x + edges.y + edges.z);
    const float t = dot(edges, z) * normalize * shear_.z;  // NaN for a triangle seen edge on
    if (!(t > 0 && t <= hit.t)) return false;
    const Hit candidate = {t, edges.y * normalize, edges.z * normalize, triangle.id()};
    if ((t == hit.t && candidate.id >= hit.id) || !accepts(candidate, normalize * shear_.z > 0)) return false;
    hit = candidate;
    return true;
  }

 private:
  static TL_INLINE Vec3 sheared(Vec3 v, float origin, float shear, Vec3 z) {
    return {fused(shear, z.x, v.x - origin), fused(shear, z.y, v.y - origin),
            fused(shear, z.z, v.z - origin)};
  }

  // a * b - c * d by Kahan's algorithm, whose relative error is that of two roundings. So its sign is exact,
  // and two triangles agree about their shared edge without the paper's doubles. It also keeps t accurate on
  // a sliver, where the products cancel.
  static TL_INLINE float determinant(float a, float b, float c, float d) {
    const float rounded = c * d;
    return fused(a, b, -rounded) - fused(c, d, -rounded);
  }

  int z_, x_, y_;  // the axes, turned so that the ray runs mostly along z
  Vec3 origin_, shear_;
};

}  // namespace twinlight
