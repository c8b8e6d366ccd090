// Shading is written once for a "real" F: a float on a GPU, and eight SIMD lanes on a CPU
// (compute/cpu/lanes.h). Such code reads like any other, except where a condition may differ between lanes:
// it is a MaskOf<F>, chooses with select() and branches with any(). These are the functions for a float.
#pragma once

#include <type_traits>

#include "core/portable.h"

namespace twinlight {

template <class F>
struct RealTraits {};

template <>
struct RealTraits<float> {
  using Int = int;
  using Index = u32;
  using Word = u32;
  using Mask = bool;
};

template <class F>
concept Real = requires { typename RealTraits<F>::Mask; };

template <class F>
using IntOf = typename RealTraits<F>::Int;
template <class F>
using IndexOf = typename RealTraits<F>::Index;
/// For arithmetic that wraps around.
template <class F>
using WordOf = typename RealTraits<F>::Word;
template <class F>
using MaskOf = typename RealTraits<F>::Mask;

template <class A, class B>
TL_INLINE auto select(bool condition, A if_true, B if_false) {
  return condition ? if_true : if_false;
}
TL_INLINE bool any(bool condition) { return condition; }
TL_INLINE u32 count_lanes(bool condition) { return condition; }
/// A condition that is the same in all lanes.
template <Real F>
TL_INLINE MaskOf<F> everywhere(bool condition) {
  return MaskOf<F>(-int(condition));
}

/// Towards zero.
TL_INLINE int to_int(float x) { return int(x); }
TL_INLINE u32 quotient(u32 x, u32 divisor) { return x / divisor; }
TL_INLINE float abs_of(float x) { return fabsf(x); }
TL_INLINE float floor_of(float x) { return floorf(x); }
TL_INLINE float sqrt_of(float x) { return sqrtf(x); }
TL_INLINE float with_sign(float size, float sign) { return copysignf(size, sign); }

/// array[index], for each lane.
template <class T>
TL_INLINE T gather(const T* array, u32 index) {
  return array[index];
}

template <class T>
struct Pair {
  T first, second;
};

/// Two entries, of which the second mostly follows the first.
TL_INLINE Pair<u32> gather_pair(const u32* array, u32 first, u32 second) {
  return {array[first], array[second]};
}

/// Calls visit(value, the lanes that have it) for each value that some lane has where `among` holds.
template <class Visit>
TL_INLINE void for_each_distinct(u32 value, bool among, Visit visit) {
  if (among) visit(value, true);
}

/// Writes the lanes where `among` holds one after another.
template <class Record>
TL_INLINE void store_packed(Record* to, bool among, const Record& record) {
  if (among) *to = record;
}

/// lane(x) is one lane of a number, a vector or a struct of those, and lane.set(x, value) changes it.
struct OnlyLane {
  template <class T>
  TL_INLINE T operator()(const T& x) const {
    return x;
  }
  template <class T>
  TL_INLINE void set(T& x, const T& value) const {
    x = value;
  }
};

/// The way out for code that is written for one float: visit(lane) for each lane where `among` holds.
template <class Visit>
TL_INLINE void for_each_lane(bool among, Visit visit) {
  if (among) visit(OnlyLane());
}

/// The colour `function(arguments...)` in each lane where `among` holds, and black elsewhere.
template <class Function, class... Arguments>
TL_INLINE auto in_each_lane(bool among, Function function, const Arguments&... arguments) {
  return among ? function(arguments...) : decltype(function(arguments...))(0);
}

}  // namespace twinlight
