// Eight numbers that the CPU treats at once. They have the operators and the functions of core/real.h, so
// that a template on its number type serves both devices. The compiler's vector types do the work, on any
// instruction set; the few operations that they lack are spelled out for AVX2.
#pragma once

#ifdef __AVX2__
#include <immintrin.h>
#endif

#include <concepts>

#include "core/real.h"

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
  /// Between signed and unsigned.
  template <std::integral Other>
    requires std::integral<T>
  explicit Lanes(Lanes<Other> other) : v(Vector(other.v)) {}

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
  friend Lanes operator>>(Lanes a, Lanes bits) { return a.v >> bits.v; }
  friend Lanes operator<<(Lanes a, int bits) { return a.v << bits; }
  Lanes& operator+=(Lanes other) { return *this = *this + other; }
  Lanes& operator-=(Lanes other) { return *this = *this - other; }
  Lanes& operator^=(Lanes other) { return *this = *this ^ other; }
  Lanes& operator*=(Lanes other) { return *this = *this * other; }

  // A comparison gives -1 where it holds and 0 elsewhere.
  friend Lanes<int> operator<(Lanes a, Lanes b) { return a.v < b.v; }
  friend Lanes<int> operator<=(Lanes a, Lanes b) { return a.v <= b.v; }
  friend Lanes<int> operator>(Lanes a, Lanes b) { return a.v > b.v; }
  friend Lanes<int> operator>=(Lanes a, Lanes b) { return a.v >= b.v; }
  friend Lanes<int> operator==(Lanes a, Lanes b) { return a.v == b.v; }
  friend Lanes<int> operator!=(Lanes a, Lanes b) { return a.v != b.v; }
  friend Lanes operator&&(Lanes a, Lanes b) { return a.v & b.v; }
  friend Lanes operator||(Lanes a, Lanes b) { return a.v | b.v; }
  Lanes operator!() const { return ~v; }

  friend Lanes min_of(Lanes a, Lanes b) { return a.v < b.v ? a.v : b.v; }
  friend Lanes max_of(Lanes a, Lanes b) { return a.v > b.v ? a.v : b.v; }
  friend Lanes clamp_to(Lanes x, Lanes low, Lanes high) { return min_of(max_of(x, low), high); }
};

using Floats = Lanes<float>;
using Ints = Lanes<int>;
using Words = Lanes<u32>;

template <>
struct RealTraits<Floats> {
  using Int = Ints;
  using Index = Ints;
  using Word = Words;
  using Mask = Ints;
};

template <class T, class OfLane>
Lanes<T> lane_by_lane(OfLane of_lane) {
  return typename Lanes<T>::Vector{of_lane(0), of_lane(1), of_lane(2), of_lane(3),
                                   of_lane(4), of_lane(5), of_lane(6), of_lane(7)};
}

inline Ints lane_numbers() { return Ints::Vector{0, 1, 2, 3, 4, 5, 6, 7}; }

/// Looks only at the mask's sign.
inline Floats select(Ints mask, Floats if_true, Floats if_false) {
  return mask.v < 0 ? if_true.v : if_false.v;
}
template <class A, class B>
  requires(std::is_same_v<A, Ints> || std::is_same_v<B, Ints>)
Ints select(Ints mask, A if_true, B if_false) {
  return mask.v < 0 ? Ints(if_true).v : Ints(if_false).v;
}

inline Ints bits_of(Floats x) { return Ints::Vector(x.v); }
inline Floats float_from(Ints x) { return Floats::Vector(x.v); }
inline Floats to_float(Ints x) { return __builtin_convertvector(x.v, Floats::Vector); }
inline Ints to_int(Floats x) { return __builtin_convertvector(x.v, Ints::Vector); }
inline Floats reciprocal(Floats x) { return 1.0f / x; }
inline Ints clamp_from_zero(Ints x, int high) { return clamp_to(x, 0, high); }
inline Floats saturate(Floats x) { return clamp_to(x, 0, 1); }
inline Floats abs_of(Floats x) { return float_from(bits_of(x) & 0x7fffffff); }
inline Floats with_sign(Floats size, Floats sign) {
  return float_from(bits_of(abs_of(size)) | (bits_of(sign) & int(0x80000000)));
}

#ifdef __AVX2__
TL_INLINE Floats fused(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a.v, b.v, c.v); }
inline Ints round_to_int(Floats x) { return Ints::Vector(_mm256_cvtps_epi32(x.v)); }
inline Floats floor_of(Floats x) { return _mm256_floor_ps(x.v); }
inline Floats sqrt_of(Floats x) { return _mm256_sqrt_ps(x.v); }
/// Bit i says whether lane i is negative, as it is where a comparison holds.
inline u32 sign_bits(Ints x) { return _mm256_movemask_ps(float_from(x).v); }
inline Words reverse_bits(Words x) {
  const auto table = [](int a, int b, int c, int d) { return _mm256_setr_epi32(a, b, c, d, a, b, c, d); };
  const auto look_up = [](__m256i in, Words at) {
    return Words(Words::Vector(_mm256_shuffle_epi8(in, __m256i(at.v))));
  };
  const __m256i nibbles = table(0x0c040800, 0x0e060a02, 0x0d050901, 0x0f070b03);
  const Words bytes = look_up(nibbles, x & 0x0f0f0f0f) << 4 | look_up(nibbles, x >> 4 & 0x0f0f0f0f);
  return Words::Vector(
      _mm256_shuffle_epi8(__m256i(bytes.v), table(0x00010203, 0x04050607, 0x08090a0b, 0x0c0d0e0f)));
}
#else
inline Words reverse_bits(Words x) {
  return lane_by_lane<u32>([&](int i) { return reverse_bits(x[i]); });
}
TL_INLINE Floats fused(Floats a, Floats b, Floats c) {
  Floats result;
  for (int i = 0; i < kLanes; ++i) result.v[i] = fused(a[i], b[i], c[i]);
  return result;
}
inline Ints round_to_int(Floats x) {
  return lane_by_lane<int>([&](int i) { return round_to_int(x[i]); });
}
inline Floats floor_of(Floats x) {
  return lane_by_lane<float>([&](int i) { return floor_of(x[i]); });
}
inline Floats sqrt_of(Floats x) {
  return lane_by_lane<float>([&](int i) { return sqrt_of(x[i]); });
}
inline u32 sign_bits(Ints x) {
  u32 bits = 0;
  for (int i = 0; i < kLanes; ++i) bits |= u32(x[i] < 0) << i;
  return bits;
}
#endif

inline Floats inverse_sqrt(Floats x) { return 1.0f / sqrt_of(x); }
inline bool any(Ints mask) { return sign_bits(mask) != 0; }
inline u32 count_lanes(Ints mask) { return count_bits(sign_bits(mask)); }
/// For numbers below 2^23.
inline Ints quotient(Ints x, u32 divisor) { return to_int(to_float(x) / float(divisor)); }

template <class Visit>
void for_each_distinct(Ints values, Ints among, Visit visit) {
  for (u32 left = sign_bits(among); left;) {
    const int value = values[std::countr_zero(left)];
    const Ints same = among && values == value;
    visit(u32(value), same);
    left ^= sign_bits(same);
  }
}

}  // namespace twinlight
