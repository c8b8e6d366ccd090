// Hybrid is the path tracer from the rasterizer's hits, without the light that matte surfaces pass on.
#include "render/path_stage.h"

namespace twinlight::test {
namespace {

// A ball on a floor, in front of the camera.
Stage still_life(const Material& ball, const Material& floor, u32 samples) {
  Stage stage = path_stage(samples, 24);
  stage.request.mode = Mode::hybrid;
  stage.add_sphere(ball, moved({0, 0, -2}), 16);
  stage.add_card(-1, 9, floor, kFacingUp);
  stage.scene.environment = Environment::studio();
  return stage;
}

void check_against_path(const Stage& hybrid, u32 bounces, double tolerance) {
  Stage path = hybrid;
  path.request.mode = Mode::path;
  path.request.bounces = bounces;
  on_every_device([&](Renderer& renderer) {
    const Picture picture = hybrid.render(renderer), reference = path.render(renderer);
    CHECK(relative_error(picture, reference) < tolerance);
    CHECK(picture.mean() == doctest::Approx(reference.mean()).epsilon(0.005).scale(0));
  });
}

}  // namespace

TEST_CASE("hybrid: matte surfaces get the direct light of every kind of lamp, with its shadows") {
  Stage stage = still_life(matte(), matte(), 256);
  stage.add_sun(unit({1, -1, 0}));
  stage.scene.lights[0].angular_diameter = 0.5f;
  stage.scene.lights.push_back(point_light({2, 1, -1}, 5));
  stage.add_card(-3, 1, glowing(Vec3(4)), kFacingDown);
  check_against_path(stage, 0, 0.03);
}

TEST_CASE("hybrid: metal and glass look as they do in path") {
  const Material floor = {.base_color = {0.9f, 0.6f, 0.3f, 1}, .roughness = 0.3f};
  check_against_path(still_life({.roughness = 0}, floor, 256), 8, 0.04);
  Stage glass = still_life(
      {.metallic = 0, .roughness = 0, .transmission = 1, .absorption = {0.5f, 0, 1}, .thickness = 1}, floor,
      256);
  glass.scene.environment = Environment::constant(Vec3(1));
  check_against_path(glass, 8, 0.02);
}

// Only a sky that is sampled shows whether shadow rays and refracted ones both count it.
TEST_CASE("hybrid: solid glass and the metal beside it vanish inside a glowing box") {
  for (const float roughness : {0.0f, 0.6f, 1.0f}) {
    CAPTURE(roughness);
    Stage stage = path_stage(256, 12);
    stage.request.mode = Mode::hybrid;
    stage.request.bounces = 64;
    stage.add_sphere({.metallic = 0, .roughness = roughness, .ior = 2.4f, .transmission = 1, .thickness = 1},
                     moved({0, 0, -1.6}), 16);
    stage.add_card(-3, 4, {.roughness = 0.7f, .double_sided = true});
    Material walls = glowing(Vec3(1));
    walls.double_sided = true;
    stage.add_cube(walls, glm::scale(DMat4(1), DVec3(9)));
    check_mean(stage, 1, 0.05);
  }
}

TEST_CASE("hybrid: a lens changes nothing") {
  const Stage pinhole = still_life(matte(), matte(), 2);
  Stage with_lens = pinhole;
  with_lens.camera.lens = {.aperture = 0.4, .focus_distance = 1};
  on_every_device([&](Renderer& renderer) { CHECK(with_lens.render(renderer) == pinhole.render(renderer)); });
}

TEST_CASE("a line shows through a blended sheet") {
  Stage stage = path_stage(64);
  stage.request.line_width = 4;
  stage.add_card(-1, 9, unlit(Vec3(0), 0.25f));
  stage.add({{-9, 0, -2}, {9, 0, -2}}, {}, unlit(Vec3(1)), DMat4(1), Topology::lines);
  in_every_mode(stage, [](const Stage& own, Renderer& renderer) {
    CHECK(own.render(renderer).mean() == doctest::Approx(0.75 * 4 / 16).epsilon(0.03).scale(0));
  });
}

TEST_CASE("hybrid: a wall hides its share of the sky") {
  Stage stage = spot_on_floor();
  stage.request.mode = Mode::hybrid;
  stage.add_card(1, 2);
  stage.scene.environment = Environment::constant(Vec3(1));
  check_mean(stage, 0.5 * (1 - form_factor(2, 2)), 0.01);
}

TEST_CASE("hybrid: solid glass casts a tinted shadow") {
  Stage stage = spot_on_floor(4);
  stage.request.mode = Mode::hybrid;
  stage.add_cube({.base_color = Vec4(0.5f),
                  .metallic = 0,
                  .specular = 0,
                  .roughness = 0,
                  .transmission = 1,
                  .absorption = Vec3(0.25f),
                  .thickness = 2},
                 moved({0, 0, 3}));
  stage.add_sun();
  check_every_pixel(stage, 0.5 * 0.5 * std::exp(-0.5), 1e-4);
}

TEST_CASE("hybrid: what lies behind blended sheets shows through") {
  Stage stage = path_stage(64);
  stage.request.mode = Mode::hybrid;
  stage.add_card(-1, 9, unlit({1, 0, 0}, 0.5f));
  stage.add_card(-2, 9, unlit({0, 1, 0}, 0.5f));
  stage.add_card(3, 9, unlit({0, 0, 1}), kFacingAway);  // its back is hidden
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK(glm::distance(DVec4(picture.mean(0), picture.mean(1), picture.mean(2), picture.mean(3)),
                        DVec4(0.5, 0.25, 0, 0.75)) < 0.01);
  });
}

TEST_CASE("hybrid: a pixel takes a shadow, an occlusion and a reflection ray, and no camera ray") {
  Stage stage = path_stage(1, 32);
  stage.request.mode = Mode::hybrid;
  stage.add_card(-1, 2, {.metallic = 0, .roughness = 0});
  stage.add_sun();
  stage.scene.environment = Environment::constant(Vec3(1));
  on_every_device([&](Renderer& renderer) {
    renderer.load(std::make_shared<Scene>(stage.scene));
    CHECK(renderer.render({&stage.camera, 1}, stage.request).rays == 3 * 32 * 32);
  });
}

TEST_CASE("hybrid: how the work is divided does not change the picture") {
  Stage whole = still_life({.metallic = 0, .roughness = 0.3f}, matte(), 7);
  whole.request.width = 50;
  whole.request.height = 150;
  Stage split = whole;
  split.request.limits.samples_in_flight = 20000;
  split.request.limits.paths_in_flight = 1000;
  on_every_device([&](Renderer& renderer) {
    // Drawn in bands, an edge may round the other way.
    CHECK(relative_error(split.render(renderer), whole.render(renderer)) < 1e-3);
  });
}

}  // namespace twinlight::test
