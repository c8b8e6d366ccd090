// The box tests' error bounds, on rays that only just touch a box, judged in double precision. It runs on the
// host, so the fp16 test is checked even where there is no GPU.
#include <doctest/doctest.h>

#include <random>

#include "bvh/compressed/traversal.h"

#ifndef __CUDACC__
#include "bvh/cpu/box_test.h"
#endif

namespace twinlight::test {
namespace {

struct Trial {
  CompressedNode node;
  Ray ray;
  Vec3 slack;

  double offset(int axis, u32 slot, u32 side) const {
    return (node.planes[axis][slot % 4] >> (16 * (slot / 4) + 8 * side) & 255) * double(node.cell()[axis]);
  }

  // Relative to the ray's origin, and moved outwards by the slack.
  double plane(int axis, u32 slot, u32 side) const {
    return double(node.origin[axis]) - ray.origin[axis] + (side ? slack[axis] : -slack[axis]) +
           offset(axis, slot, side);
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
Trial make_trial(std::mt19937& random, bool has_slack) {
  const auto pick = [&](u32 count) { return u32(random() % count); };
  const auto one_to_two = [&] { return 1 + float(pick(1 << 23)) * 0x1p-23f; };
  const auto magnitude = [&](u32 octaves) {
    return pick(8) == 0 ? 0 : ldexpf(one_to_two(), -int(pick(pick(2) ? octaves : 3)));
  };
  const auto with_sign = [&](float x) { return pick(2) ? x : -x; };
  const float scale = ldexpf(1, int(pick(32)) - 20);

  Trial trial = {};
  CompressedNode& node = trial.node;
  node.cell_x_bits = CompressedNode::cell_bits(scale * magnitude(30));
  node.cell_yz_bits = CompressedNode::cell_bits(scale * magnitude(30));
  node.cell_yz_bits |= CompressedNode::cell_bits(scale * magnitude(30)) >> 16;
  Vec3 corner(0), direction(0);
  const u32 aimed_slot = pick(8);
  for (int axis = 0; axis < 3; ++axis) {
    node.origin[axis] = with_sign(scale * 1024 * magnitude(30));
    for (u32 slot = 0; slot < 8; ++slot) {
      const u32 a = pick(256), b = pick(4) ? pick(256) : a;
      node.planes[axis][slot % 4] |= (min_of(a, b) | max_of(a, b) << 8) << 16 * (slot / 4);
    }
    if (has_slack) trial.slack[axis] = scale * 4 * magnitude(30);
    corner[axis] = float(trial.plane(axis, aimed_slot, pick(2)));
    direction[axis] = with_sign(magnitude(40));
  }
  direction[int(pick(3))] = with_sign(one_to_two());
  const float distance = scale * ldexpf(magnitude(3), int(pick(30)) - 10);
  trial.ray = {corner - direction * distance, pick(2) ? distance : kInfinity, direction, 0};
  return trial;
}

// reported(trial) has 0xf in the nibble of each slot that the test says is touched.
template <class Reported>
void check_trials(bool has_slack, Reported reported) {
  std::mt19937 random(1);
  int touched = 0, missed = 0;
  for (int i = 0; i < 200000; ++i) {
    const Trial trial = make_trial(random, has_slack);
    const u32 slots = reported(trial);
    for (u32 slot = 0; slot < 8; ++slot)
      if (trial.touches(slot)) {
        ++touched;
        missed += (slots >> 4 * slot & 15) != 15;
      }
  }
  CHECK(touched > 50000);
  CHECK(missed == 0);
}

template <bool kHasSlack>
u32 touched_compressed(const Trial& trial) {
  const CompressedBoxTest<kHasSlack> test(trial.ray.origin, safe_inverse(trial.ray.direction), trial.slack);
  return test.touched(trial.node, trial.ray.t_max);
}

}  // namespace

TEST_CASE("the compressed box test misses no box that a ray touches") {
  check_trials(false, touched_compressed<false>);
  check_trials(true, touched_compressed<true>);
}

#ifndef __CUDACC__
TEST_CASE("the box test in lanes misses no box that a ray touches") {
  const auto touched = [](const Trial& trial) {
    LaneNode node = {};
    for (int axis = 0; axis < 3; ++axis)
      for (u32 slot = 0; slot < 8; ++slot)
        for (const u32 side : {0, 1}) {
          const double exact = trial.node.origin[axis] + trial.offset(axis, slot, side);
          const auto rounded = float(exact);
          const bool is_inside = side ? rounded < exact : rounded > exact;
          node.planes[axis][side].v[slot] =
              is_inside ? nextafterf(rounded, side ? kInfinity : -kInfinity) : rounded;
        }
    LaneBoxTest test = {};
    test.aim(trial.ray.origin, trial.ray.direction, trial.slack);
    const Ints entries = test.entries(node, trial.ray.t_max);
    u32 slots = 0;
    for (int slot = 0; slot < 8; ++slot) slots |= entries[slot] >= 0 ? 0xfu << 4 * slot : 0;
    return slots;
  };
  for (const bool has_slack : {false, true}) check_trials(has_slack, touched);
}
#endif

}  // namespace twinlight::test
