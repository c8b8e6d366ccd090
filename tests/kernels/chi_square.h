// Pearson's test of a sampler against its density.
#pragma once

#include <doctest/doctest.h>

#include <optional>
#include <random>
#include <vector>

#include "core/math.h"

namespace twinlight::test {

/// Independent numbers: the test's statistics do not hold for stratified ones.
class Dice {
 public:
  float fraction() { return float(engine_() >> 8) * 0x1p-24f; }
  Vec2 square() { return {fraction(), fraction()}; }

 private:
  std::mt19937 engine_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
};

/// How many standard deviations the counts are further from `expected` than chance would put them. Cells that
/// expect fewer than five are pooled.
inline double surprise(const std::vector<double>& counts, const std::vector<double>& expected) {
  double sum = 0, pooled_count = 0, pooled_expected = 0;
  int cells = 1;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (expected[i] < 5) {
      pooled_count += counts[i];
      pooled_expected += expected[i];
    } else {
      sum += std::pow(counts[i] - expected[i], 2) / expected[i];
      ++cells;
    }
  }
  sum += std::pow(pooled_count - pooled_expected, 2) / std::max(pooled_expected, 5.0);
  // Wilson and Hilferty 1931: the cube root of chi-square is nearly normal.
  const double variance = 2.0 / (9 * cells);
  return (std::cbrt(sum / cells) - (1 - variance)) / std::sqrt(variance);
}

/// A correct sampler exceeds it once in 30,000 tests.
inline constexpr double kMostSurprise = 4;

/// A cap of the sphere, cut into cells of equal area. Fit it to a narrow lobe.
struct Cap {
  Vec3 axis = {0, 0, 1};
  float least_cosine = -1;
  int rings = 16, sectors = 32;
  int steps = 12;  // along a cell's side, for integrating the density
};

/// sample(Dice&) gives a unit direction or std::nullopt, and density(direction) is per solid angle. Failures
/// and directions outside the cap share one more cell.
template <class Sample, class Density>
double surprise_of_directions(Sample sample, Density density, Cap cap = {}, int sample_count = 100000) {
  const Basis frame = Basis::around(cap.axis);
  const int cells = cap.rings * cap.sectors;
  const float height = 1 - cap.least_cosine;
  std::vector<double> counts(cells + 1), expected(cells + 1);

  Dice dice;
  for (int i = 0; i < sample_count; ++i) {
    const std::optional<Vec3> direction = sample(dice);
    const Vec3 v = frame.to_local(direction.value_or(cap.axis));
    const int ring = clamp_from_zero(int((1 - v.z) / height * float(cap.rings)), cap.rings - 1);
    const int sector = int((atan2f(v.y, v.x) / (2 * kPi) + 1) * float(cap.sectors)) % cap.sectors;
    ++counts[direction && v.z >= cap.least_cosine ? ring * cap.sectors + sector : cells];
  }

  const int rows = cap.rings * cap.steps, columns = cap.sectors * cap.steps;
  const double weight = 2.0 * kPi * height / rows / columns * sample_count;
  expected[cells] = sample_count;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      const float drop = (float(row) + 0.5f) / float(rows) * height, sine = sqrtf(drop * (2 - drop));
      const float angle = (float(column) + 0.5f) / float(columns) * 2 * kPi;
      const double share =
          weight * density(frame.to_world({sine * cosf(angle), sine * sinf(angle), 1 - drop}));
      expected[row / cap.steps * cap.sectors + column / cap.steps] += share;
      expected[cells] -= share;
    }
  // What is left over includes the error of the integration, so it is taken as the count if that is near.
  if (std::abs(expected[cells] - counts[cells]) < 0.002 * sample_count) expected[cells] = counts[cells];
  return surprise(counts, expected);
}

}  // namespace twinlight::test
