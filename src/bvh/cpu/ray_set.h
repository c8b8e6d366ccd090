// Some of the rays in flight, a bit each. Unlike a list it lives in a register, so adding to it never makes a
// later load wait.
#pragma once

#include "bvh/cpu/walk.h"

namespace twinlight {

struct RaySet {
  u64 bits = 0;

  static RaySet first(u32 count) { return {~u64(0) >> (kRaysInFlight - count)}; }

  void add_if(bool condition, u32 ray) { bits |= u64(condition) << ray; }
  u32 size() const { return std::popcount(bits); }
  explicit operator bool() const { return bits != 0; }
  RaySet operator|(RaySet other) const { return {bits | other.bits}; }
  RaySet without(RaySet other) const { return {bits & ~other.bits}; }

  // It is its own iterator.
  RaySet begin() const { return *this; }
  static RaySet end() { return {}; }
  u32 operator*() const { return std::countr_zero(bits); }
  void operator++() { bits &= bits - 1; }
  bool operator==(const RaySet&) const = default;
};
static_assert(kRaysInFlight == 8 * sizeof(RaySet));

}  // namespace twinlight
