// Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection". One ray meets one triangle, or one in
// each SIMD lane.
#pragma once

#include "bvh/wide_tree.h"

namespace twinlight {

/// Keeps an axis-parallel ray finite. Up to t = 2^32, it strays by under 2^-58.
template <Real F>
TL_INLINE F safe_inverse(F x) {
  return 1.0f / with_sign(max_of(abs_of(x), F(0x1p-90f)), x);
}
TL_INLINE Vec3 safe_inverse(Vec3 v) { return {safe_inverse(v.x), safe_inverse(v.y), safe_inverse(v.z)}; }

/// Stored by axis, so that the test's permutation of the axes is only a choice of addresses.
struct PackedTriangle {
  struct alignas(16) Row {
    Vec3 coordinates;  // one for each corner
    u32 word;
  } rows[3];

  static TL_INLINE PackedTriangle from(const Triangle& triangle, TriangleLabel label) {
    const Vec3 a = triangle.v[0], b = triangle.v[1], c = triangle.v[2];
    return {{{{a.x, b.x, c.x}, label.id}, {{a.y, b.y, c.y}, label.flags}, {{a.z, b.z, c.z}, 0}}};
  }
  TL_INLINE Vec3 along(int axis) const { return load_constant(rows + axis).coordinates; }
  TL_INLINE u32 id() const { return rows[0].word; }
  TL_INLINE u32 flags() const { return rows[1].word; }
};

/// Whether a hit that is no further than `best` replaces it. Ties go to the lower id.
TL_INLINE bool wins_against(Hit candidate, Hit best) {
  return candidate.t != best.t || candidate.id < best.id;
}

class TriangleTest {
 public:
  /// A triangle as seen along the ray.
  template <Real F>
  struct Outline {
    Vec3Of<F> edges, depths;

    TL_INLINE MaskOf<F> is_missed() const { return smallest(edges) < 0.0f && largest(edges) > 0.0f; }
  };

  /// Where the ray's line meets a triangle's plane.
  template <Real F>
  struct Crossing {
    F t;  // NaN for a triangle seen edge on
    F u, v;
    F side;  // positive if from the back

    TL_INLINE MaskOf<F> is_within(float t_max) const { return t > 0.0f && t <= t_max; }
  };

  TriangleTest() = default;
  TL_INLINE TriangleTest(const Ray& ray, const Vec3& inverse_direction)
      : z_(main_axis(abs_of(ray.direction))), x_(z_ == 2 ? 0 : z_ + 1), y_(x_ == 2 ? 0 : x_ + 1) {
    origin_ = {pick(ray.origin, x_), pick(ray.origin, y_), pick(ray.origin, z_)};
    const float scale = pick(inverse_direction, z_);
    shear_ = {-pick(ray.direction, x_) * scale, -pick(ray.direction, y_) * scale, scale};
  }

  /// along(axis) gives that coordinate of the three corners.
  template <Real F, class Along>
  TL_INLINE Outline<F> outline(const Along& along) const {
    const Vec3Of<F> z = along(z_) - F(origin_.z);
    const Vec3Of<F> x = sheared<F>(along(x_), origin_.x, shear_.x, z);
    const Vec3Of<F> y = sheared<F>(along(y_), origin_.y, shear_.y, z);
    return {
        {determinant(x.y, y.z, x.z, y.y), determinant(x.z, y.x, x.x, y.z), determinant(x.x, y.y, x.y, y.x)},
        z};
  }

  template <Real F>
  TL_INLINE Crossing<F> crossing(const Outline<F>& seen) const {
    const F normalize = 1.0f / (seen.edges.x + seen.edges.y + seen.edges.z);
    return {dot(seen.edges, seen.depths) * normalize * shear_.z, seen.edges.y * normalize,
            seen.edges.z * normalize, normalize * shear_.z};
  }

  /// Replaces the hit if this one is nearer, or as near with a lower id, and accepts(hit, is_from_back).
  template <class Along, class Id, class Accepts>
  TL_INLINE bool improve(const Along& along, const Id& id, Hit& hit, const Accepts& accepts) const {
    const Outline<float> seen = outline<float>(along);
    if (seen.is_missed()) return false;
    const Crossing<float> met = crossing(seen);
    if (!met.is_within(hit.t)) return false;
    const Hit candidate = {met.t, met.u, met.v, id()};
    if (!wins_against(candidate, hit) || !accepts(candidate, met.side > 0)) return false;
    hit = candidate;
    return true;
  }

  template <class Accepts>
  TL_INLINE bool improve(const PackedTriangle& triangle, Hit& hit, const Accepts& accepts) const {
    return improve([&](int axis) { return triangle.along(axis); }, [&] { return triangle.id(); }, hit,
                   accepts);
  }

 private:
  // These two are largest_axis and component. Those would make a CPU branch, at random.
  static TL_INLINE int main_axis(Vec3 v) {
    return TL_DEVICE_OR_HOST(largest_axis(v), int(v.x < max_of(v.y, v.z)) << int(v.y < v.z));
  }
  static TL_INLINE float pick(const Vec3& v, int axis) {
    return TL_DEVICE_OR_HOST(component(v, axis), (&v.x)[axis]);
  }

  template <Real F>
  static TL_INLINE Vec3Of<F> sheared(Vec3Of<F> v, F origin, F shear, Vec3Of<F> z) {
    return {fused(shear, z.x, v.x - origin), fused(shear, z.y, v.y - origin),
            fused(shear, z.z, v.z - origin)};
  }

  // a * b - c * d by Kahan's algorithm, whose relative error is that of two roundings. So its sign is exact,
  // and two triangles agree about their shared edge without the paper's doubles. It also keeps t accurate on
  // a sliver, where the products cancel.
  template <Real F>
  static TL_INLINE F determinant(F a, F b, F c, F d) {
    const F rounded = c * d;
    return fused(a, b, -rounded) - fused(c, d, -rounded);
  }

  int z_, x_, y_;  // the axes, turned so that the ray runs mostly along z
  Vec3 origin_, shear_;
};

}  // namespace twinlight
