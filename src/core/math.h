// Vectors, on GLM, and the few operations on them that GLM lacks or rounds differently on each device.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/real.h"

namespace twinlight {

template <class F>
using Vec2Of = glm::vec<2, F>;
template <class F>
using Vec3Of = glm::vec<3, F>;
template <class F>
using Vec4Of = glm::vec<4, F>;

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Vec4 = glm::vec4;
using DVec2 = glm::dvec2;
using DVec3 = glm::dvec3;
using DVec4 = glm::dvec4;
using DMat3 = glm::dmat3;
using DMat4 = glm::dmat4;

inline constexpr float kPi = 3.14159265358979f;
inline constexpr double kRadiansPerDegree = 0.017453292519943295;

template <class T>
TL_INLINE constexpr T divide_up(T a, T b) {
  return (a + b - 1) / b;
}
template <class T>
TL_INLINE constexpr T round_up(T a, T multiple) {
  return divide_up(a, multiple) * multiple;
}
TL_INLINE constexpr float square(float x) { return x * x; }
template <Real F>
TL_INLINE constexpr F square(F x) {
  return x * x;
}

/// Selects instead of indexing: a run-time index would move the vector out of the GPU's registers.
TL_INLINE float component(Vec3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
TL_INLINE Vec3 with_component(Vec3 v, int axis, float value) {
  return {axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z};
}

TL_INLINE int largest_axis(Vec3 a) { return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2; }

template <Real F = float>
TL_INLINE Vec3Of<F> min_of(Vec3Of<F> a, Vec3Of<F> b) {
  return {min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z)};
}
template <Real F = float>
TL_INLINE Vec3Of<F> max_of(Vec3Of<F> a, Vec3Of<F> b) {
  return {max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z)};
}
template <Real F = float>
TL_INLINE Vec3Of<F> abs_of(Vec3Of<F> a) {
  return {abs_of(a.x), abs_of(a.y), abs_of(a.z)};
}
template <Real F = float>
TL_INLINE F smallest(Vec3Of<F> a) {
  return min_of(min_of(a.x, a.y), a.z);
}
template <Real F = float>
TL_INLINE F largest(Vec3Of<F> a) {
  return max_of(max_of(a.x, a.y), a.z);
}

/// Fused, so as fast without contraction as with it. Overload resolution prefers these to GLM's.
template <Real F = float>
TL_INLINE F dot(Vec2Of<F> a, Vec2Of<F> b) {
  return fused(a.x, b.x, a.y * b.y);
}
template <Real F = float>
TL_INLINE F dot(Vec3Of<F> a, Vec3Of<F> b) {
  return fused(a.x, b.x, fused(a.y, b.y, a.z * b.z));
}
template <Real F = float>
TL_INLINE F length_squared(Vec3Of<F> a) {
  return dot(a, a);
}
template <Real F = float>
TL_INLINE F length(Vec3Of<F> a) {
  return sqrt_of(dot(a, a));
}
template <Real F = float>
TL_INLINE F cross(Vec2Of<F> a, Vec2Of<F> b) {
  return a.x * b.y - a.y * b.x;
}
template <Real F = float>
TL_INLINE Vec3Of<F> cross(Vec3Of<F> a, Vec3Of<F> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Accurate even for nearly parallel vectors, whose products cancel: Kahan's difference of products.
template <Real F = float>
TL_INLINE Vec3Of<F> accurate_cross(Vec3Of<F> a, Vec3Of<F> b) {
  const auto difference = [](F p, F q, F r, F s) { return fused(p, q, -(r * s)) + fused(-r, s, r * s); };
  return {difference(a.y, b.z, a.z, b.y), difference(a.z, b.x, a.x, b.z), difference(a.x, b.y, a.y, b.x)};
}

/// Zero stays zero. Not the same bits on both devices.
template <Real F = float>
TL_INLINE Vec3Of<F> unit(Vec3Of<F> a) {
  return a * inverse_sqrt(max_of(dot(a, a), 1e-37f));
}

/// As unit(), for a vector so short or long that its square would leave the range of a float.
template <Real F = float>
TL_INLINE Vec3Of<F> unit_at_any_scale(Vec3Of<F> a) {
  return unit(a * (1 / max_of(largest(abs_of(a)), 1e-37f)));
}

template <class T, class F>
TL_INLINE T lerp(T a, T b, F t) {
  return a + (b - a) * t;
}

/// GLM's vectors are aligned like one float, so a GPU would load them a float at a time.
template <class T>
struct alignas(sizeof(T)) Aligned {
  T value;
};

template <class T>
TL_INLINE T gather(const Aligned<T>* array, u32 index) {
  return Aligned<T>(array[index]).value;
}

/// For a struct of numbers that a GPU should load four at a time.
template <Real F>
inline constexpr size_t kRecordAlignment = sizeof(F) < 16 ? 16 : sizeof(F);

/// An orthonormal basis whose third axis is given.
template <Real F>
struct BasisOf {
  Vec3Of<F> x, y, z;

  /// Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
  static TL_INLINE BasisOf around(Vec3Of<F> z) {
    const F sign = with_sign(F(1.0f), z.z), a = -1 / (sign + z.z), b = z.x * z.y * a;
    return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
  }
  template <Real G = F>
  TL_INLINE Vec3Of<G> to_local(Vec3Of<G> v) const {
    return {dot(Vec3Of<G>(x), v), dot(Vec3Of<G>(y), v), dot(Vec3Of<G>(z), v)};
  }
  template <Real G = F>
  TL_INLINE Vec3Of<G> to_world(Vec3Of<G> v) const {
    return BasisOf{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}.to_local(v);
  }
};
using Basis = BasisOf<float>;

/// Within 0.01, which is plenty for a mip level or a tone curve.
template <Real F>
TL_INLINE F rough_log2(F x) {
  const F fraction = float_from((bits_of(x) & 0x7fffff) | 0x3f800000) - 1;
  return to_float(bits_of(x) >> 23 & 255) - 127 + fraction * (1.346f - 0.346f * fraction);
}

}  // namespace twinlight
