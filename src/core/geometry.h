// Boxes, affine maps, triangles and rays.
#pragma once

#include "core/math.h"

namespace twinlight {

struct Box {
  Vec3 low, high;

  static TL_INLINE Box empty() { return {Vec3(kInfinity), Vec3(-kInfinity)}; }
  TL_INLINE bool is_empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }
  TL_INLINE Vec3 size() const { return high - low; }
  TL_INLINE Vec3 center() const { return (low + high) * 0.5f; }
  TL_INLINE Vec3 corner(int i) const {
    return {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
  }
  TL_INLINE float half_area() const {
    const Vec3 s = size();
    return fused(s.x + s.y, s.z, s.x * s.y);
  }
  TL_INLINE float distance_to(Vec3 point) const {
    return length(max_of(max_of(low - point, point - high), Vec3(0)));
  }
};

TL_INLINE Box merge(Box a, Box b) { return {min_of(a.low, b.low), max_of(a.high, b.high)}; }
TL_INLINE Box merge(Box a, Vec3 point) { return merge(a, Box{point, point}); }
TL_INLINE Box overlap(Box a, Box b) { return {max_of(a.low, b.low), min_of(a.high, b.high)}; }

/// Three rows of a matrix, then a translation. Gives the same bits on both devices.
struct alignas(16) Affine {
  Vec3 x, y, z, translation;

  static Affine from(const DMat4& m) {
    return {Vec3(m[0][0], m[1][0], m[2][0]), Vec3(m[0][1], m[1][1], m[2][1]), Vec3(m[0][2], m[1][2], m[2][2]),
            Vec3(m[3])};
  }
  template <Real F = float>
  TL_INLINE Vec3Of<F> vector(Vec3Of<F> v) const {
    return Basis{x, y, z}.to_local(v);
  }
  TL_INLINE Vec3 transposed(Vec3 v) const { return Basis{x, y, z}.to_world(v); }
  template <Real F = float>
  TL_INLINE Vec3Of<F> point(Vec3Of<F> p) const {
    const auto row_at = [&](Vec3 row, float offset) {
      return fused(F(row.x), p.x, fused(F(row.y), p.y, fused(F(row.z), p.z, F(offset))));
    };
    return {row_at(x, translation.x), row_at(y, translation.y), row_at(z, translation.z)};
  }
};

template <Real F>
struct TriangleOf {
  Vec3Of<F> v[3];

  TL_INLINE Vec3Of<F> size() const {
    return max_of(max_of(v[0], v[1]), v[2]) - min_of(min_of(v[0], v[1]), v[2]);
  }
  TL_INLINE Box box() const { return {min_of(min_of(v[0], v[1]), v[2]), max_of(max_of(v[0], v[1]), v[2])}; }
  /// Points to the side from which the corners run anticlockwise. Its length is twice the area.
  TL_INLINE Vec3Of<F> normal() const { return accurate_cross(v[1] - v[0], v[2] - v[0]); }
};
using Triangle = TriangleOf<float>;

/// The points origin + t * direction for 0 < t <= t_max.
template <Real F>
struct alignas(kRecordAlignment<F>) RayOf {
  Vec3Of<F> origin;
  F t_max;
  Vec3Of<F> direction;
  IndexOf<F> tag;  // the caller's, such as the number of a path
};
using Ray = RayOf<float>;

/// Which element a ray or a pixel meets, and where on it.
template <Real F>
struct alignas(kRecordAlignment<F>) HitOf {
  F t;
  F u, v;         // the weights of the second and third corners
  IndexOf<F> id;  // counts through the elements of all objects, in the input's order; kNone for a miss
};
using Hit = HitOf<float>;

/// Spreads the low 21 bits of x so that bit i becomes bit 3i: one axis of a Morton code.
TL_INLINE u64 spread_by_three(u64 x) {
  x = (x | x << 32) & 0x1f00000000ffff;
  x = (x | x << 16) & 0x1f0000ff0000ff;
  x = (x | x << 8) & 0x100f00f00f00f00f;
  x = (x | x << 4) & 0x10c30c30c30c30c3;
  return (x | x << 2) & 0x1249249249249249;
}

/// The last index in [first, end) for which `start_of(index)` is at most `value`. The first must qualify.
template <class Value, class StartOf>
TL_INLINE u32 find_interval(u32 first, u32 end, Value value, StartOf start_of) {
  while (end - first > 1) {
    const u32 middle = first + (end - first) / 2;
    if (start_of(middle) <= value)
      first = middle;
    else
      end = middle;
  }
  return first;
}

}  // namespace twinlight
