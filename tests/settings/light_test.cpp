#include <doctest/doctest.h>

#include "io/read_model.h"
#include "render/exposure.h"
#include "render/shot.h"
#include "settings/inputs.h"

namespace twinlight::test {
namespace {

Shot model_shot(const Scene& scene, OptionList options = {}) {
  return plan_shot(model_input(scene), settings_of(options));
}

bool has_studio(const Shot& shot) {
  return shot.scene->environment && shot.scene->environment->radiance == Environment::studio().radiance;
}

// Of 100 grey pixels, some of which have another value.
float exposure_of(float most, int other_count = 0, Vec4 other = Vec4(0)) {
  std::vector<Vec4> pixels(100, Vec4(Vec3(most), 1));
  std::fill_n(pixels.begin(), other_count, other);
  return meter({10, 10, 4, ChannelType::float32, pixels.data()}).stops;
}

}  // namespace

TEST_CASE("a model gets the studio unless it has lights, or both a camera and emitters") {
  Scene scene = one_triangle();
  CHECK(has_studio(model_shot(scene)));
  scene.materials[0].emission = Vec3(1);
  CHECK(has_studio(model_shot(scene)));
  CHECK_FALSE(plan_shot({scene, LitBy::scene_file}, {}).scene->environment);
  scene.cameras.emplace_back();
  CHECK_FALSE(model_shot(scene).scene->environment);
  scene.materials[0].emission_texture.texture = 0;
  CHECK(has_studio(model_shot(scene)));
  scene.materials[0].emission = Vec3(2);
  CHECK_FALSE(model_shot(scene).scene->environment);
  scene.materials[0].emission = Vec3(0);
  CHECK(has_studio(model_shot(scene)));
  scene.lights.emplace_back();
  CHECK_FALSE(model_shot(scene).scene->environment);
  CHECK(has_studio(model_shot(scene, {{"env", "studio"}})));
}

TEST_CASE("only an environment that the user named shows") {
  Scene scene = one_triangle();
  const auto background = [&](OptionList options) {
    return model_shot(scene, options).request.background.kind;
  };
  CHECK(background({}) == BackgroundKind::transparent);
  CHECK(background({{"env", "studio"}}) == BackgroundKind::environment);
  CHECK(background({{"env", "1,1,1"}, {"background", "transparent"}}) == BackgroundKind::transparent);
  scene.environment = Environment::constant(Vec3(1));
  CHECK(background({}) == BackgroundKind::environment);
  CHECK(background({{"env", "none"}}) == BackgroundKind::transparent);
  CHECK_FALSE(model_shot(scene, {{"env", "none"}}).scene->environment);
}

TEST_CASE("the number of samples follows the mode") {
  CHECK(model_shot(one_triangle()).request.samples == 64);
  CHECK(model_shot(one_triangle(), {{"mode", "raster"}}).request.samples == 4);
  CHECK(model_shot(one_triangle(), {{"spp", "7"}}).request.samples == 7);
  Scene blended = one_triangle();
  CHECK(model_shot(blended, {{"mode", "hybrid"}}).request.samples == 4);
  blended.materials.push_back({.alpha_mode = AlphaMode::blend});
  CHECK(model_shot(blended, {{"mode", "hybrid"}}).request.samples == 16);
}

TEST_CASE("only a model's own light is metered") {
  Scene scene = one_triangle();
  CHECK_FALSE(model_shot(scene, {{"env", "50,50,50"}}).needs_metering);
  scene.lights.emplace_back();
  CHECK(model_shot(scene).needs_metering);
  CHECK_FALSE(model_shot(scene, {{"exposure", "0"}}).needs_metering);
  CHECK_FALSE(plan_shot({scene, LitBy::scene_file}, {}).needs_metering);
}

TEST_CASE("metering only darkens, in half stops, and only what would burn out") {
  CHECK(exposure_of(0) == 0);
  CHECK(exposure_of(0.001f) == 0);
  CHECK(exposure_of(1) == 0);
  CHECK(exposure_of(0.6f * 1024) == -10);
  CHECK(exposure_of(0.6f * 1500) == -10.5);
  CHECK(exposure_of(0.5f, 10, Vec4(Vec3(900), 1)) == 0);  // a lamp in view
  CHECK(exposure_of(0.6f * 8, 95) == -3);                 // a small model on an empty background
}

TEST_CASE("the exposure follows the light without a jump") {
  for (int step = 0; step < 60; ++step) {
    const auto stops_at = [](int at) { return exposure_of(std::exp2(float(at) / 10)); };
    const float fall = stops_at(step) - stops_at(step + 1);
    CHECK((fall == 0 || fall == 0.5f));
  }
}

TEST_CASE("a constant environment is clamped like any other") {
  CHECK(model_shot(one_triangle(), {{"env", "1e37,1,0"}}).scene->environment->radiance[0] ==
        Vec3(1e15f, 1, 0));
}

}  // namespace twinlight::test
