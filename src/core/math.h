// Vectors, on GLM, and the few operations on them that GLM lacks or rounds differently on each device.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/portable.h"

namespace twinlight {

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

/// Selects instead of indexing: a run-time index would move the vector out of the GPU's registers.
TL_INLINE float component(Vec3 v, int axis) { return axis == 0 ? v.x : axis == 1 ? v.y : v.z; }
TL_INLINE Vec3 with_component(Vec3 v, int axis, float value) {
  return {axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z};
}

TL_INLINE Vec3 min_of(Vec3 a, Vec3 b) { return {min_of(a.x, b.x), min_of(a.y, b.y), min_of(a.z, b.z)}; }
TL_INLINE Vec3 max_of(Vec3 a, Vec3 b) { return {max_of(a.x, b.x), max_of(a.y, b.y), max_of(a.z, b.z)}; }
TL_INLINE Vec3 abs_of(Vec3 a) { return {fabsf(a.x), fabsf(a.y), fabsf(a.z)}; }
TL_INLINE float smallest(Vec3 a) { return min_of(min_of(a.x, a.y), a.z); }
TL_INLINE float largest(Vec3 a) { return max_of(max_of(a.x, a.y), a.z); }
TL_INLINE int largest_axis(Vec3 a) { return a.x >= a.y && a.x >= a.z ? 0 : a.y >= a.z ? 1 : 2; }

/// Fused, so as fast without contraction as with it. Overload resolution prefers these to GLM's templates.
TL_INLINE float dot(Vec2 a, Vec2 b) { return fused(a.x, b.x, a.y * b.y); }
TL_INLINE float dot(Vec3 a, Vec3 b) { return fused(a.x, b.x, fused(a.y, b.y, a.z * b.z)); }
TL_INLINE float length_squared(Vec3 a) { return dot(a, a); }
TL_INLINE float length(Vec3 a) { return sqrtf(dot(a, a)); }
TL_INLINE float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

/// Accurate even for nearly parallel vectors, whose products cancel: Kahan's difference of products.
TL_INLINE Vec3 accurate_cross(Vec3 a, Vec3 b) {
  const auto difference = [](float p, float q, float r, float s) {
    return fused(p, q, -(r * s)) + fused(-r, s, r * s);
  };
  return {difference(a.y, b.z, a.z, b.y), difference(a.z, b.x, a.x, b.z), difference(a.x, b.y, a.y, b.x)};
}

/// Zero stays zero. Not the same bits on both devices.
TL_INLINE Vec3 unit(Vec3 a) { return a * inverse_sqrt(max_of(dot(a, a), 1e-37f)); }

/// As unit(), for a vector so short or long that its square would leave the range of a float.
TL_INLINE Vec3 unit_at_any_scale(Vec3 a) { return unit(a * (1 / max_of(largest(abs_of(a)), 1e-37f))); }

template <class T>
TL_INLINE T lerp(T a, T b, float t) {
  return a + (b - a) * t;
}

/// GLM's vectors are aligned like one float, so a GPU would load them a float at a time.
template <class T>
struct alignas(sizeof(T)) Aligned {
  T value;
};

/// An orthonormal basis whose third axis is given.
struct Basis {
  Vec3 x, y, z;

  /// Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
  static TL_INLINE Basis around(Vec3 z) {
    const float sign = copysignf(1, z.z), a = -1 / (sign + z.z), b = z.x * z.y * a;
    return {{1 + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
  }
  TL_INLINE Vec3 to_local(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  TL_INLINE Vec3 to_world(Vec3 v) const {
    return {dot({x.x, y.x, z.x}, v), dot({x.y, y.y, z.y}, v), dot({x.z, y.z, z.z}, v)};
  }
};

}  // namespace twinlight
