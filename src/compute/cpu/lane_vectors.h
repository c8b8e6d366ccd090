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
  if_true.x = select(mask, if_true.x, if_false.x);
  if_true.y = select(mask, if_true.y, if_false.y);
  if constexpr (kLength > 2) if_true.z = select(mask, if_true.z, if_false.z);
  return if_true;
}

/// Indices go through memory, since extracting each lane costs twice as much. The loads that follow beat the
/// gather instruction, on AMD's processors and on Intel's patched ones.
struct StoredIndices {
  alignas(Ints) u32 of_lane[kLanes];

  explicit StoredIndices(Ints index) {
    index.store(of_lane);
    asm("" : "+m"(of_lane));
  }
};

/// For arrays of 32-bit numbers.
template <class T>
  requires std::is_arithmetic_v<T>
auto gather(const T* array, Ints index) {
  using Number = std::conditional_t<std::is_integral_v<T>, int, float>;
  const StoredIndices indices(index);
  return lane_by_lane<Number>([&](int lane) { return Number(array[indices.of_lane[lane]]); });
}

/// Each lane loads two numbers at once.
template <class T>
Pair<Lanes<T>> gather_neighbors(const void* array, size_t stride, Ints index) {
  using Four [[gnu::vector_size(32)]] = u64;
  const StoredIndices indices(index);
  const auto load = [&](int lane) {
    u64 both = 0;
    std::memcpy(&both, static_cast<const u8*>(array) + indices.of_lane[lane] * stride, sizeof both);
    return both;
  };
  const auto a = Floats::Vector(Four{load(0), load(1), load(4), load(5)}),
             b = Floats::Vector(Four{load(2), load(3), load(6), load(7)});
  using Vector = typename Lanes<T>::Vector;
  return {Vector(__builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14)),
          Vector(__builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15))};
}

inline Pair<Ints> gather_pair(const u32* array, Ints first, Ints second) {
  if (any(second != first + 1)) return {gather(array, first), gather(array, second)};
  return gather_neighbors<int>(array, sizeof(u32), first);
}

inline Vec2Of<Floats> gather(const Vec2* array, Ints index) {
  const Pair<Floats> both = gather_neighbors<float>(array, sizeof(Vec2), index);
  return {both.first, both.second};
}

inline Vec3Of<Floats> gather(const Vec3* array, Ints index) {
  const Pair<Floats> front = gather_neighbors<float>(array, sizeof(Vec3), index);
  return {front.first, front.second, gather_neighbors<float>(&array->y, sizeof(Vec3), index).second};
}

/// Transposes the 4 x 4 matrices in the low and in the high lanes.
inline std::array<Floats, 4> transposed(std::array<Floats, 4> rows) {
  const auto low = [](auto a, auto b) { return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13); };
  const auto high = [](auto a, auto b) { return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15); };
  const Floats::Vector a = rows[0].v, b = rows[1].v, c = rows[2].v, d = rows[3].v;
  return {Floats(low(low(a, c), low(b, d))), Floats(high(low(a, c), low(b, d))),
          Floats(low(high(a, c), high(b, d))), Floats(high(high(a, c), high(b, d)))};
}

/// Loads each lane's vector whole.
inline Vec4Of<Floats> gather(const Vec4* array, const StoredIndices& indices) {
  using Four [[gnu::vector_size(16)]] = float;
  const auto load = [&](int lane) { return std::bit_cast<Four>(array[indices.of_lane[lane]]); };
  const auto pair = [&](int lane) {
    return Floats(__builtin_shufflevector(load(lane), load(lane + 4), 0, 1, 2, 3, 4, 5, 6, 7));
  };
  const std::array<Floats, 4> columns = transposed({pair(0), pair(1), pair(2), pair(3)});
  return {columns[0], columns[1], columns[2], columns[3]};
}
inline Vec4Of<Floats> gather(const Vec4* array, Ints index) { return gather(array, StoredIndices(index)); }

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

template <class Wide, class One = Vec3>
void set_lane(Wide& wide, int lane, const One& one) {
  static_assert(sizeof(Wide) == kLanes * sizeof(One));
  for (size_t at = 0; at < sizeof one; at += sizeof(u32))
    std::memcpy(reinterpret_cast<u8*>(&wide) + at * kLanes + lane * sizeof(u32),
                reinterpret_cast<const u8*>(&one) + at, sizeof(u32));
}

/// As OnlyLane. An int lane reads as a u32, which is what an index is for one float.
struct OneLane {
  int lane;

  float operator()(const Floats& wide) const { return wide[lane]; }
  u32 operator()(const Ints& wide) const { return wide[lane]; }
  template <class Wide>
  auto operator()(const Wide& wide) const {
    return lane_of(wide, lane);
  }
  template <class Wide, class One>
  void set(Wide& wide, const One& one) const {
    set_lane(wide, lane, one);
  }
};

template <class Visit>
void for_each_lane(Ints among, Visit visit) {
  for (u32 left = sign_bits(among); left;) visit(OneLane{take_lowest(left)});
}

template <class Function, class... Arguments>
[[gnu::noinline]] Vec3Of<Floats> in_each_lane(Ints among, Function function, const Arguments&... arguments) {
  Vec3Of<Floats> colors(0.0f);
  for_each_lane(among, [&](OneLane lane) { lane.set(colors, function(lane(arguments)...)); });
  return colors;
}

}  // namespace twinlight
