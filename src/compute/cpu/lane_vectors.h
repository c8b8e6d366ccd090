// GLM's vectors with SIMD lanes for components: eight points, directions or colours at once.
#pragma once

#include <array>

#include "compute/cpu/lanes.h"
#include "core/math.h"

namespace twinlight {

// What is the same in all lanes joins in arithmetic without being widened by hand.
inline Floats widened(Floats x) { return x; }
template <int kLength, class F>
glm::vec<kLength, Floats> widened(glm::vec<kLength, F> v) {
  return v;
}

template <class T>
inline constexpr bool kIsWide =
    std::is_same_v<T, Floats> || std::is_same_v<T, Vec2Of<Floats>> || std::is_same_v<T, Vec3Of<Floats>>;
template <class T>
concept Vector = requires { T::length(); };
template <class A, class B>
concept Mixed = kIsWide<A> != kIsWide<B> && (Vector<A> || Vector<B>);

template <class A, Mixed<A> B>
auto operator+(const A& a, const B& b) {
  return widened(a) + widened(b);
}
template <class A, Mixed<A> B>
auto operator-(const A& a, const B& b) {
  return widened(a) - widened(b);
}
template <class A, Mixed<A> B>
auto operator*(const A& a, const B& b) {
  return widened(a) * widened(b);
}

template <int kLength>
glm::vec<kLength, Floats> select(Ints mask, glm::vec<kLength, Floats> if_true,
                                 glm::vec<kLength, Floats> if_false) {
  if_true.x = select(mask, if_true.x, if_false.x), if_true.y = select(mask, if_true.y, if_false.y);
  if constexpr (kLength > 2) if_true.z = select(mask, if_true.z, if_false.z);
  return if_true;
}

/// For arrays of 32-bit numbers. Loads beat the gather instruction, on AMD's processors and on Intel's
/// patched ones.
template <class T>
  requires std::is_arithmetic_v<T>
auto gather(const T* array, Ints index) {
  using Number = std::conditional_t<std::is_integral_v<T>, int, float>;
  alignas(Ints) u32 indices[kLanes];
  index.store(indices);
  asm("" : "+m"(indices));  // through memory: extracting each lane costs twice as much
  return lane_by_lane<Number>([&](int lane) { return Number(array[indices[lane]]); });
}

/// Loads each lane's vector whole, and transposes.
template <int kLength>
glm::vec<kLength, Floats> gather(const glm::vec<kLength, float>* array, Ints index) {
  using Four [[gnu::vector_size(16)]] = float;
  alignas(Ints) u32 indices[kLanes];
  index.store(indices);
  asm("" : "+m"(indices));
  const auto load = [&](int lane) {
    const float* v = &array[indices[lane]].x;
    return Four{v[0], v[1], kLength > 2 ? v[2] : 0, kLength > 3 ? v[3] : 0};
  };
  const auto pair = [&](int lane) {
    return __builtin_shufflevector(load(lane), load(lane + 4), 0, 1, 2, 3, 4, 5, 6, 7);
  };
  const auto low = [](auto a, auto b) { return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13); };
  const auto high = [](auto a, auto b) { return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15); };
  const Floats::Vector a = pair(0), b = pair(1), c = pair(2), d = pair(3);
  return Vec4Of<Floats>(Floats(low(low(a, c), low(b, d))), Floats(high(low(a, c), low(b, d))),
                        Floats(low(high(a, c), high(b, d))), Floats(high(high(a, c), high(b, d))));
}

template <class T>
auto gather(const Aligned<T>* array, Ints index) {
  return gather(&array->value, index);
}

/// One lane of a vector, or of a struct that is made of nothing but lanes.
template <int kLength>
glm::vec<kLength, float> lane_of(const glm::vec<kLength, Floats>& wide, int lane) {
  glm::vec<kLength, float> one;
  for (int i = 0; i < kLength; ++i) one[i] = wide[i][lane];
  return one;
}
template <template <class> class Struct>
Struct<float> lane_of(const Struct<Floats>& wide, int lane) {
  constexpr size_t kWords = sizeof(Struct<float>) / sizeof(float);
  const auto all = std::bit_cast<std::array<Floats, kWords>>(wide);
  std::array<float, kWords> one = {};
  for (size_t i = 0; i < kWords; ++i) one[i] = all[i][lane];
  return std::bit_cast<Struct<float>>(one);
}

inline void set_lane(Vec3Of<Floats>& wide, int lane, Vec3 one) {
  wide.x.v[lane] = one.x, wide.y.v[lane] = one.y, wide.z.v[lane] = one.z;
}

template <class Function, class... Arguments>
[[gnu::noinline]] Vec3Of<Floats> in_each_lane(Ints among, Function function, const Arguments&... arguments) {
  Vec3Of<Floats> colors(0.0f);
  for (u32 left = sign_bits(among); left;) {
    const int lane = take_lowest(left);
    set_lane(colors, lane, function(lane_of(arguments, lane)...));
  }
  return colors;
}

}  // namespace twinlight
