// Light transport against closed forms.
#include "render/path_stage.h"

namespace twinlight::test {
namespace {

Environment black_map(int width, int height) {
  return {width, height, std::vector(size_t(width) * height, Vec3(0))};
}

}  // namespace

TEST_CASE("path: a sun, a point light and an environment each make grey read one half") {
  Stage stage = spot_on_floor(1);
  SUBCASE("sun") { stage.add_sun(); }
  SUBCASE("point") { stage.scene.lights.push_back({.intensity = Vec3(kPi)}); }
  SUBCASE("environment") { stage.scene.environment = Environment::constant(Vec3(1)); }
  check_every_pixel(stage, 0.5, 1e-4);
}

TEST_CASE("path: many punctual lights add up") {
  Stage stage = spot_on_floor(256);
  double expected = 0;
  for (int i = 0; i < 41; ++i) {
    const DVec3 position(0.1 * i - 2, 0.3, 0.05 * i - 1.3);  // the first few are under the floor
    stage.scene.lights.push_back({.intensity = Vec3(kPi * float(i % 3)), .position = position});
    expected +=
        0.5 * (i % 3) * max_of(position.z + 1, 0.0) / std::pow(glm::length(position + DVec3(0, 0, 1)), 3);
  }
  check_mean(stage, expected, 0.005);
}

// Light sampling finds the small ones, material sampling the large ones, and both the middle.
TEST_CASE("path: a square light of any size gives its form factor") {
  for (const float half : {0.01f, 1.0f, 3.0f, 100.0f}) {
    Stage stage = spot_on_floor();
    stage.add_card(-1, half, glowing(Vec3(2)), kFacingAway);
    check_mean(stage, form_factor(half, 2), 0.005);
  }
}

TEST_CASE("path: a one-sided light shines only from its front, also when mirrored") {
  Stage stage = spot_on_floor();
  stage.add_card(1, 1, glowing(Vec3(2)));
  check_mean(stage, 0, 0);
  stage.scene.objects[1].to_world = moved({0, 0, 2}) * glm::scale(DMat4(1), {1, 1, -1});
  check_mean(stage, form_factor(1, 2), 0.005);
}

TEST_CASE("path: a light's texture and opacity dim it") {
  Stage stage = spot_on_floor(256);
  Material light = glowing(Vec3(2));
  light.emission_texture = stage.add_texture({2, 1, {0xffffffff, 0xff000000}});
  light.alpha_mode = AlphaMode::blend;
  light.base_color.w = 0.25f;
  stage.add_card(-1, 2, light, kFacingAway);
  check_mean(stage, form_factor(2, 2) / 8, 0.01);
}

TEST_CASE("path: the three kinds of light add up") {
  Stage stage = spot_on_floor(256);
  stage.add_card(-1, 1, glowing(Vec3(6)), kFacingAway);
  stage.add_sun({1, 0, -1});
  stage.scene.environment = black_map(64, 32);
  for (size_t i = 0; i < size_t(64) * 16; ++i) stage.scene.environment->radiance[i] = Vec3(2);  // above y = 0
  const double covered = form_factor(1, 2);
  check_mean(stage, 0.5 * (6 * covered + std::sqrt(0.5) + (1 - covered)), 0.005);
}

TEST_CASE("path: inside a glowing box, each bounce adds a term of the geometric series") {
  Material wall = matte(Vec3(0.75f));
  wall.emission = Vec3(1);
  wall.double_sided = true;
  for (const u32 bounces : {0, 1, 4, 1000}) {
    Stage stage = path_stage(128);
    stage.add_cube(wall);
    stage.request.bounces = bounces;
    check_mean(stage, (1 - std::pow(0.75, bounces + 2)) / 0.25, 0.01);
  }
}

TEST_CASE("path: white materials vanish in a furnace") {
  for (const float metallic : {0.0f, 1.0f})
    for (const float roughness : {0.0f, 0.4f, 1.0f}) {
      Stage stage = path_stage(64);
      stage.add_sphere({.metallic = metallic, .roughness = roughness}, moved({0, 0, -1.5}));
      stage.scene.environment = Environment::constant(Vec3(1));
      stage.request.background.kind = BackgroundKind::environment;
      check_mean(stage, 1, 0.01);
    }
}

// A surface that is unlit is found by the material's samples alone.
TEST_CASE("path: sampling a light changes the noise on glossy metal, but not the mean") {
  for (const float roughness : {0.1f, 0.3f, 0.7f}) {
    Stage sampled = path_stage(512), met = path_stage(512);
    for (Stage* stage : {&sampled, &met}) {
      stage->add_card(-1, 2, {.roughness = roughness});
      stage->add_card(-1, 1.5f, stage == &met ? unlit(Vec3(1)) : glowing(Vec3(1)), kFacingAway);
    }
    check_mean(sampled, met.render(renderers()[0]).mean(), 0.01);
  }
}

TEST_CASE("path: a sun in one texel of the environment is neither lost nor a firefly") {
  Stage stage = path_stage(64, 64);
  stage.add_card(-1, 2);
  stage.scene.environment = black_map(512, 256);
  stage.scene.environment->radiance[128 * 512 + 384] = Vec3(1e5f);
  check_mean(stage, 0.5 / kPi * 1e5 * square(kPi / 256), 0.005);
  check_every_pixel(stage, 2.4, 1);
}

TEST_CASE("path: degenerate faces of a light are harmless") {
  Stage stage = spot_on_floor();
  Material light = glowing(Vec3(2));
  light.double_sided = true;
  stage.add({{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {-1, 0, 1}, {0, 0, 1}, {1, 0, 1}}, {}, light);
  check_mean(stage, 0, 0);
  stage.add_card(1, 1, light);
  check_mean(stage, form_factor(1, 2), 0.005);
}

TEST_CASE("path: no acne after a long ray") {
  Stage stage = path_stage(1, 64);
  stage.add_card(0, 1, matte(), turned(30, {1, 0, 0}));
  stage.add_sun();
  stage.camera = {"", moved({0, 0, 10000}), Perspective{0.005}};
  check_every_pixel(stage, 0.4330, 1e-3);
}

TEST_CASE("path: no acne and no lost shadow at any scale, even on slivers") {
  std::vector<Vec3> strips;
  for (int i = -100; i < 100; ++i) {
    const float low = float(i) / 50, high = float(i + 1) / 50;
    strips.insert(strips.end(),
                  {{-9, low, -1}, {9, low, -1}, {9, high, -1}, {-9, low, -1}, {9, high, -1}, {-9, high, -1}});
  }
  for (const double scale : {1e-3, 1.0, 1e4}) {
    CAPTURE(scale);
    const DMat4 pose = moved(DVec3(30, -20, 10) * scale) * turned(50, {1, 2, 3});
    const DMat4 to_world = glm::scale(pose, DVec3(scale));
    Stage stage = path_stage(4, 32);
    stage.camera.to_world = pose;
    stage.add(strips, {}, matte(), to_world);
    stage.add_sun(Vec3(pose * DVec4(0.6, 0, -0.8, 0)));
    check_every_pixel(stage, 0.4, 1e-3);
    // A lid just above the floor, which the camera sees through from behind.
    stage.add_card(0.9995f, 3, matte(), to_world * kFacingAway);
    check_every_pixel(stage, 0, 0);
  }
}

TEST_CASE("path: values beyond the range of a float leave the film finite") {
  Stage stage = path_stage(4);
  stage.add_card(-1, 2, {.roughness = 0});
  stage.add_card(-1, 2, glowing(Vec3(3e38f)), kFacingAway);
  stage.scene.lights.push_back({.intensity = Vec3(3e38f), .position = {0, 0, -1}});
  check_every_pixel(stage, 1e30, 1.1e30);
}

}  // namespace twinlight::test
