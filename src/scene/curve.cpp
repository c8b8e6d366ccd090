#include "scene/curve.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace twinlight {
namespace {

// The two keys around a time, which are the same one beyond the ends.
struct Span {
  size_t from, to;
  double share = 0, seconds = 0;
};

Span span_at(const Curve& curve, double time) {
  const std::vector<double>& times = curve.times;
  if (curve.period > 0) time -= curve.period * std::floor(time / curve.period);
  // Files hold times as floats. A step at 0.1 must not come a frame late because of that.
  const size_t next = std::ranges::upper_bound(times, time + 0x1p-23 * std::abs(time)) - times.begin();
  if (next == 0) return {0, 0};
  if (next == times.size() || curve.interpolation == Interpolation::step) return {next - 1, next - 1};
  const double seconds = times[next] - times[next - 1];
  return {next - 1, next, max_of((time - times[next - 1]) / seconds, 0.0), seconds};
}

}  // namespace

std::vector<double> Curve::at(double time) const {
  const auto [from, to, t, seconds] = span_at(*this, time);
  std::vector<double> result(width());
  const size_t n = result.size();
  for (size_t i = 0; i < n; ++i) {
    if (interpolation != Interpolation::cubic) {
      result[i] = lerp(values[from * n + i], values[to * n + i], t);
      continue;
    }
    const double *first = &values[3 * from * n + i], *second = &values[3 * to * n + i];
    result[i] = lerp(first[n], second[n], t * t * (3 - 2 * t)) +
                seconds * t * (1 - t) * ((1 - t) * first[2 * n] - t * second[0]);
  }
  return result;
}

DVec3 Curve::vector_at(double time) const {
  const std::vector<double> v = at(time);
  return {v[0], v[1], v[2]};
}

DVec4 Curve::rotation_at(double time) const {
  if (interpolation != Interpolation::linear) {
    const std::vector<double> q = at(time);
    return {q[0], q[1], q[2], q[3]};
  }
  const auto key = [&](size_t i) {
    return glm::normalize(glm::dquat(values[4 * i + 3], values[4 * i], values[4 * i + 1], values[4 * i + 2]));
  };
  const Span span = span_at(*this, time);
  const glm::dquat q = glm::slerp(key(span.from), key(span.to), span.share);
  return {q.x, q.y, q.z, q.w};
}

// Fritsch and Butland 1984, "A Method for Constructing Local Monotone Piecewise Cubic Interpolants".
Curve smoothed(const Curve& curve) {
  const size_t n = curve.width(), keys = curve.times.size();
  Curve result = {Interpolation::cubic, curve.times, std::vector<double>(3 * keys * n), curve.period};
  const auto slope_after = [&](size_t key, size_t i) {
    return (curve.values[(key + 1) * n + i] - curve.values[key * n + i]) /
           (curve.times[key + 1] - curve.times[key]);
  };
  for (size_t key = 0; key < keys; ++key)
    for (size_t i = 0; i < n; ++i) {
      double* own = &result.values[3 * key * n + i];
      own[n] = curve.values[key * n + i];
      if (key == 0 || key + 1 == keys) continue;
      const double before = slope_after(key - 1, i), after = slope_after(key, i);
      if (before * after > 0) own[0] = own[2 * n] = 2 * before * after / (before + after);
    }
  return result;
}

}  // namespace twinlight
