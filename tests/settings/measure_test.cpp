#include <doctest/doctest.h>

#include "post/compare.h"
#include "render/benchmark.h"

namespace twinlight::test {

TEST_CASE("percentiles interpolate between ranks") {
  CHECK(percentile({7}, 0.95) == 7);
  CHECK(percentile({4, 1, 3, 2}, 0.5) == 2.5);
  CHECK(percentile({0, 10, 20}, 0.95) == doctest::Approx(19));
}

TEST_CASE("an error of a fifth in one value of four is 20 dB") {
  const Difference difference = compare(std::array<u8, 4>{0, 51, 9, 9}, std::array<u8, 4>{0, 0, 9, 9});
  CHECK(difference.largest == doctest::Approx(0.2));
  CHECK(difference.rmse == doctest::Approx(0.1));
  CHECK(difference.psnr() == doctest::Approx(20));
}

TEST_CASE("grey equals opaque RGBA of that grey") {
  const Picture grey = {2, 1, 1, {0.25, 0.5}};
  CHECK(compare(grey, {2, 1, 4, {0.25, 0.25, 0.25, 1, 0.5, 0.5, 0.5, 1}}).largest == 0);
  CHECK(compare(grey, {2, 1, 2, {0.25, 1, 0.5, 0}}).rmse == 0.5);
}

TEST_CASE("a NaN cannot hide from a comparison") {
  const Picture broken = {3, 1, 1, {NAN, 0, 0}}, whole = {3, 1, 1, {0, 0.5, 0}};
  CHECK(compare(broken, whole).rmse == INFINITY);
  CHECK(compare(broken, broken).rmse == 0);
  const std::vector<u32> heat = heat_map(broken, whole);
  CHECK(heat[0] == heat[1]);
  CHECK(heat[1] != heat[2]);
  CHECK(heat[2] == 0xff000000);
}

}  // namespace twinlight::test
