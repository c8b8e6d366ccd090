// The box test's error bound, on rays that only just touch a box, judged in double precision. It runs on the
// host, so the fp16 test is checked even where there is no GPU.
#include <doctest/doctest.h>

#include <random>

#include "bvh/traversal.h"

namespace twinlight::test {
namespace {

struct Trial {
  WideNode node;
  Ray ray;

  // Relative to the ray's origin.
  double plane(int axis, u32 slot, u32 side) const {
    const u32 cells = node.planes[axis][slot % 4] >> (16 * (slot / 4) + 8 * side) & 255;
    return double(node.origin[axis]) - ray.origin[axis] + cells * double(node.cell()[axis]);
  }

  bool touches(u32 slot) const {
    double near = 0, far = ray.t_max;
    for (int axis = 0; axis < 3; ++axis) {
      const double low = plane(axis, slot, 0), high = plane(axis, slot, 1);
      const double speed = ray.direction[axis];
      if (speed == 0 && (low > 0 || high < 0)) return false;
      if (speed == 0) continue;
      near = max_of(near, (speed > 0 ? low : high) / speed);
      far = min_of(far, (speed > 0 ? high : low) / speed);
    }
    return near <= far;
  }
};

// Sizes, distances and components of the direction each range over many orders of magnitude, and zero.
Trial make_trial(std::mt19937& random) {
  const auto pick = [&](u32 count) { return u32(random() % count); };
  const auto one_to_two = [&] { return 1 + float(pick(1 << 23)) * 0x1p-23f; };
  const auto magnitude = [&](u32 octaves) {
    return pick(8) == 0 ? 0 : ldexpf(one_to_two(), -int(pick(pick(2) ? octaves : 3)));
  };
  const auto with_sign = [&](float x) { return pick(2) ? x : -x; };
  const float scale = ldexpf(1, int(pick(32)) - 20);

  Trial trial = {};
  WideNode& node = trial.node;
  node.cell_x_bits = WideNode::cell_bits(scale * magnitude(30));
  node.cell_yz_bits = WideNode::cell_bits(scale * magnitude(30));
  node.cell_yz_bits |= WideNode::cell_bits(scale * magnitude(30)) >> 16;
  Vec3 corner(0), direction(0);
  const u32 aimed_slot = pick(8);
  for (int axis = 0; axis < 3; ++axis) {
    node.origin[axis] = with_sign(scale * 1024 * magnitude(30));
    for (u32 slot = 0; slot < 8; ++slot) {
      const u32 a = pick(256), b = pick(4) ? pick(256) : a;
      node.planes[axis][slot % 4] |= (min_of(a, b) | max_of(a, b) << 8) << 16 * (slot / 4);
    }
    corner[axis] = float(trial.plane(axis, aimed_slot, pick(2)));
    direction[axis] = with_sign(magnitude(40));
  }
  direction[int(pick(3))] = with_sign(one_to_two());
  const float distance = scale * ldexpf(magnitude(3), int(pick(30)) - 10);
  trial.ray = {corner - direction * distance, pick(2) ? distance : kInfinity, direction, 0};
  return trial;
}

}  // namespace

TEST_CASE("the box test misses no box that a ray touches") {
  std::mt19937 random(1);
  int touched = 0, missed = 0;
  for (int i = 0; i < 200000; ++i) {
    const Trial trial = make_trial(random);
    const BoxTest test(trial.ray.origin, safe_inverse(trial.ray.direction));
    const u32 reported = test.touched(trial.node, trial.ray.t_max);
    for (u32 slot = 0; slot < 8; ++slot)
      if (trial.touches(slot)) ++touched, missed += (reported >> 4 * slot & 15) != 15;
  }
  CHECK(touched > 50000);
  CHECK(missed == 0);
}

}  // namespace twinlight::test
