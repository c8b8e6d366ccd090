// What the tests of light transport share.
#pragma once

#include "render/stage.h"

namespace twinlight::test {

inline Stage path_stage(u32 samples, int side = 16) {
  Stage stage(Mode::path);
  stage.request.samples = samples;
  stage.request.width = stage.request.height = side;
  return stage;
}

// A grey floor at z = -1, of which the camera sees only the very middle.
inline Stage spot_on_floor(u32 samples = 64) {
  Stage stage = path_stage(samples);
  stage.camera.projection = Perspective{0.1};
  stage.add_card(-1, 2);
  return stage;
}

inline const DMat4 kFacingAway = turned(180, {1, 0, 0});

// The form factor from a point to a parallel square that is centred above it.
inline double form_factor(double half, double height) {
  const double x = half / std::hypot(half, height);
  return 4 / kPi * x * std::atan(x);
}

inline void check_mean(const Stage& stage, double expected, double tolerance) {
  on_every_device([&](Renderer& renderer) {
    CAPTURE(expected);
    const double mean = stage.render(renderer).mean();
    CAPTURE(mean);
    CHECK(std::abs(mean - expected) <= tolerance * expected);
  });
}

inline void check_every_pixel(const Stage& stage, double expected, double tolerance) {
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK(picture.least() >= expected - tolerance);
    CHECK(picture.most() <= expected + tolerance);
  });
}

}  // namespace twinlight::test
