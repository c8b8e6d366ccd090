// Numbers that change with time, between keys.
#pragma once

#include <span>
#include <vector>

#include "core/math.h"

namespace twinlight {

enum class Interpolation : u8 { step, linear, cubic };

/// As a sampler of glTF 2.0, appendix C. Before its first key and after its last, it holds still.
struct Curve {
  Interpolation interpolation = Interpolation::linear;
  std::vector<double> times;  // in seconds; they never fall
  /// width() numbers for each key. A cubic key has three times as many: the slope in, the value, the slope
  /// out.
  std::vector<double> values;
  double period = 0;  // if above 0, time starts again after this long

  static Curve constant(std::span<const double> value) {
    return {Interpolation::step, {0}, {value.begin(), value.end()}};
  }
  template <int kWidth>
  static Curve constant(const glm::vec<kWidth, double>& value) {
    return constant({&value.x, kWidth});
  }

  bool is_empty() const { return times.empty(); }
  size_t width() const {
    return is_empty() ? 0 : values.size() / times.size() / (interpolation == Interpolation::cubic ? 3 : 1);
  }

  std::vector<double> at(double time) const;
  DVec3 vector_at(double time) const;
  /// Of quaternions, with w last. Between linear keys it turns evenly, the shorter way round.
  DVec4 rotation_at(double time) const;
};

/// The same keys of a linear curve, joined smoothly. It starts and ends at rest, and never overshoots.
Curve smoothed(const Curve& curve);

}  // namespace twinlight
