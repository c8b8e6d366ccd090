#include "post/tone_map.h"

#include <doctest/doctest.h>

namespace twinlight {

TEST_CASE("every tone map takes greys from black to white, and never falls") {
  for (const ToneMap curve :
       {ToneMap::neutral, ToneMap::agx, ToneMap::aces, ToneMap::filmic, ToneMap::none}) {
    CAPTURE(int(curve));
    CHECK(tone_mapped<float>(Vec3(0), curve) == Vec3(0));
    CHECK(smallest(tone_mapped<float>(Vec3(1e30f), curve)) > 0.98f);
    float before = 0;
    for (int step = -160; step < 160; ++step) {
      const Vec3 tone = tone_mapped<float>(Vec3(std::exp2(float(step) / 10)), curve);
      CHECK(tone.y >= before - 1e-6f);
      CHECK(largest(tone) - smallest(tone) < 0.002f);
      before = tone.y;
    }
  }
}

// The purpose of Khronos PBR Neutral: under even white light, a shiny dielectric shows its base colour.
TEST_CASE("the neutral tone map takes away the four per cent that a dielectric reflects") {
  const Vec3 base(0.7f, 0.3f, 0.05f);
  CHECK(glm::distance(tone_mapped<float>(base + 0.04f, ToneMap::neutral), base) < 1e-6f);
}

TEST_CASE("AgX shows middle grey at half of the signal, and bright colours fade to white") {
  CHECK(std::pow(tone_mapped<float>(Vec3(0.18f), ToneMap::agx).y, 1 / 2.2) ==
        doctest::Approx(0.5).epsilon(0.005));
  for (const ToneMap curve : {ToneMap::neutral, ToneMap::agx, ToneMap::aces})
    CHECK(smallest(tone_mapped<float>({1000, 0, 0}, curve)) > 0.9f);
}

// The output transform for a dim room shows it at a tenth of white.
TEST_CASE("ACES shows middle grey, before its gain, as the standard does") {
  CHECK(tone_mapped<float>(Vec3(0.18f * 0.6f), ToneMap::aces).y == doctest::Approx(0.104).epsilon(0.003));
}

}  // namespace twinlight
