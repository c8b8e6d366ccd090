// Eight numbers that the CPU treats at once. They have the operators and the functions of core/portable.h, so
// that a template on its number type serves both devices. The compiler's vector types do the work, on any
// instruction set; the few operations that they lack are spelled out for AVX2.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include "core/portable.h"

namespace twinlight {

inline constexpr int kLanes = 8;

// Declared inside Lanes, GCC would take the vector for a plain T when it compares overloads.
template <class T>
struct VectorOf {
  using Type [[gnu::vector_size(kLanes * sizeof(T))]] = T;
};

template <class T>
struct Lanes {
  using Vector = typename VectorOf<T>::Type;
  Vector v;

  Lanes() = default;
  Lanes(T value) : v{value, value, value, value, value, value, value, value} {}
  Lanes(Vector vector) : v(vector) {}

  static Lanes load(const void* from) {
    Lanes loaded;
    std::memcpy(&loaded.v, from, sizeof(Vector));
    return loaded;
  }
  void store(void* to) const { std::memcpy(to, &v, sizeof(Vector)); }
  T operator[](int lane) const { return v[lane]; }

  Lanes operator-() const { return -v; }
  friend Lanes operator+(Lanes a, Lanes b) { return a.v + b.v; }
  friend Lanes operator-(Lanes a, Lanes b) { return a.v - b.v; }
  friend Lanes operator*(Lanes a, Lanes b) { return a.v * b.v; }
  friend Lanes operator/(Lanes a, Lanes b) { return a.v / b.v; }
  friend Lanes operator&(Lanes a, Lanes b) { return a.v & b.v; }
  friend Lanes operator|(Lanes a, Lanes b) { return a.v | b.v; }
  friend Lanes operator^(Lanes a, Lanes b) { return a.v ^ b.v; }
  friend Lanes operator>>(Lanes a, int bits) { return a.v >> bits; }
  friend Lanes operator<<(Lanes a, int bits) { return a.v << bits; }

  // A comparison gives -1 where it holds and 0 elsewhere.
  friend Lanes<int> operator<(Lanes a, Lanes b) { return a.v < b.v; }
  friend Lanes<int> operator<=(Lanes a, Lanes b) { return a.v <= b.v; }
  friend Lanes<int> operator>(Lanes a, Lanes b) { return a.v > b.v; }
  friend Lanes<int> operator>=(Lanes a, Lanes b) { return a.v >= b.v; }
  friend Lanes<int> operator==(Lanes a, Lanes b) { return a.v == b.v; }

  friend Lanes min_of(Lanes a, Lanes b) { return a.v < b.v ? a.v : b.v; }
  friend Lanes max_of(Lanes a, Lanes b) { return a.v > b.v ? a.v : b.v; }
};

using Floats = Lanes<float>;
using Ints = Lanes<int>;

template <class T>
Lanes<T> select(Ints mask, Lanes<T> if_true, Lanes<T> if_false) {
  return mask.v < 0 ? if_true.v : if_false.v;
}

inline Ints bits_of(Floats x) { return Ints::Vector(x.v); }
inline Floats float_from(Ints x) { return Floats::Vector(x.v); }
inline Floats to_float(Ints x) { return __builtin_convertvector(x.v, Floats::Vector); }
inline Floats reciprocal(Floats x) { return 1.0f / x; }
inline Ints clamp_from_zero(Ints x, int high) { return min_of(max_of(x, Ints(0)), Ints(high)); }

template <class T, class OfLane>
Lanes<T> lane_by_lane(OfLane of_lane) {
  return typename Lanes<T>::Vector{of_lane(0), of_lane(1), of_lane(2), of_lane(3),
                                   of_lane(4), of_lane(5), of_lane(6), of_lane(7)};
}

#ifdef __AVX2__
inline Floats fused(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a.v, b.v, c.v); }
inline Ints round_to_int(Floats x) { return Ints::Vector(_mm256_cvtps_epi32(x.v)); }
/// Bit i says whether lane i is negative, as it is where a comparison holds.
inline u32 sign_bits(Ints x) { return _mm256_movemask_ps(float_from(x).v); }
#else
inline Floats fused(Floats a, Floats b, Floats c) {
  return lane_by_lane<float>([&](int i) { return fused(a[i], b[i], c[i]); });
}
inline Ints round_to_int(Floats x) {
  return lane_by_lane<int>([&](int i) { return round_to_int(x[i]); });
}
inline u32 sign_bits(Ints x) {
  u32 bits = 0;
  for (int i = 0; i < kLanes; ++i) bits |= u32(x[i] < 0) << i;
  return bits;
}
#endif

}  // namespace twinlight
