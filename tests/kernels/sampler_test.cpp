#include "core/sampler.h"

#include <doctest/doctest.h>

#include <set>

namespace twinlight::test {

TEST_CASE("256 samples of a draw fall one into each cell of every grid of 256 cells") {
  for (u32 trial = 0; trial < 20; ++trial)
    for (int columns = 1; columns <= 256; columns *= 2) {
      std::set<int> cells, intervals;
      for (u32 i = 0; i < 256; ++i) {
        const Sampler sampler(hash(trial), 256 * (trial % 3) + i);
        const Vec2 point = sampler.square(trial);
        cells.insert(int(point.y * 256 / float(columns)) * columns + int(point.x * float(columns)));
        intervals.insert(int(sampler.fraction(trial) * 256));
      }
      CHECK(cells.size() == 256);
      CHECK(intervals.size() == 256);
    }
}

TEST_CASE("the draws of a sample are independent") {
  constexpr int kSide = 4, kCells = kSide * kSide * kSide * kSide, kExpected = 400;
  int counts[kCells] = {};
  for (u32 i = 0; i < kCells * kExpected; ++i) {
    const Sampler sampler(hash(i / 16), i % 16);
    const glm::ivec4 cell(Vec4(sampler.square(1), sampler.square(2)) * float(kSide));
    ++counts[((cell.x * kSide + cell.y) * kSide + cell.z) * kSide + cell.w];
  }
  float chi_square = 0;
  for (const int count : counts) chi_square += square(float(count - kExpected)) / kExpected;
  CHECK(chi_square < 350);  // four standard deviations above its mean
}

}  // namespace twinlight::test
