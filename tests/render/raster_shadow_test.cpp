// Shadow maps, against the path tracer's shadows.
#include "render/stage.h"

namespace twinlight::test {
namespace {

// Measured against the shadows themselves, so that drawing none would score 1.
void check_shadows(Stage stage, double tolerance, u32 samples = 16) {
  stage.request = {.mode = Mode::path, .width = 96, .height = 64, .samples = samples, .bounces = 0};
  const Picture reference = stage.render(renderers().front());
  stage.request.mode = Mode::raster;
  stage.request.samples = 16;
  stage.request.shadows = false;
  const double of_no_shadows = relative_error(stage.render(renderers().front()), reference);
  REQUIRE(of_no_shadows > 0.02);
  stage.request.shadows = true;
  on_every_device([&](Renderer& renderer) {
    CHECK(relative_error(stage.render(renderer), reference) / of_no_shadows < tolerance);
  });
}

Stage things_on_ground(float half_side) {
  Stage stage;
  stage.add_card(0, half_side, matte(), kFacingUp);
  stage.add_sphere(matte(), moved({1, 1, 0}), 32);
  stage.add_cube(matte(), moved({-1.2, 0.5, 0.5}) * glm::scale(DMat4(1), DVec3(0.5)));
  stage.add_cube(matte(), moved({0, 1, -1}) * glm::scale(DMat4(1), DVec3(0.04, 1, 0.04)));
  Material cut_out = matte();
  cut_out.alpha_mode = AlphaMode::mask;
  cut_out.base_color_texture = stage.add_texture({2, 1, {0x00ffffff, 0xffffffff}}, {.wrap_u = Wrap::clamp});
  stage.add_card(0, 1, cut_out, moved({-1, 2, 1}) * kFacingDown);  // its back is to the light
  stage.camera = {"", look_at({1, 4, 5}, {0, 0, 0}), Perspective{50}};
  return stage;
}

}  // namespace

TEST_CASE("raster: lit surfaces have no acne, at any scale or slant, under any kind of light") {
  for (const double scale : {0.001, 1.0, 10000.0})
    for (const LightKind kind : {LightKind::sun, LightKind::point, LightKind::spot}) {
      INFO("scale ", scale, ", kind ", int(kind));
      Stage stage;
      const DMat4 scaled = glm::scale(DMat4(1), DVec3(scale));
      stage.add_card(0, 4, matte(), scaled * turned(7, {0, 0, 1}) * kFacingUp);
      stage.camera.to_world = look_at(DVec3(1, 2, 3) * scale, {0, 0, 0});
      stage.scene.lights.push_back({.kind = kind,
                                    .intensity = Vec3(kind == LightKind::sun ? 1 : float(scale * scale)),
                                    .position = DVec3(0, 0.3, -1) * scale,
                                    .direction = unit({0, -0.1f, 1})});
      on_every_device([&](Renderer& renderer) {
        stage.request.shadows = false;
        const Picture plain = stage.render(renderer);
        stage.request.shadows = true;
        CHECK(relative_error(stage.render(renderer), plain) < 1e-5);
      });
    }
}

TEST_CASE("raster: shadows lie where the path tracer's do, however vast the ground") {
  const std::pair<const char*, std::function<void(Stage&)>> lights[] = {
      {"sun", [](Stage& s) { s.add_sun({1, -2, 0.5f}); }},
      {"sun, orthographic",
       [](Stage& s) {
         s.add_sun({1, -2, 0.5f});
         s.camera.projection = Orthographic{5};
       }},
      {"sun, to the horizon",
       [](Stage& s) {
         s.add_sun({1, -1, 1});
         s.camera.to_world = look_at({1, 2, 6}, {0, 0.5, 0});
       }},
      {"point", [](Stage& s) { s.scene.lights.push_back(point_light({-1, 3.5, -1}, 20)); }},
      {"distant point", [](Stage& s) { s.scene.lights.push_back(point_light({-60, 90, -30}, 2e4f)); }},
      {"spot",
       [](Stage& s) {
         s.scene.lights.push_back({.kind = LightKind::spot,
                                   .intensity = Vec3(40),
                                   .position = {0, 5, 0},
                                   .direction = {0, -1, 0}});
       }},
      {"rectangle",
       [](Stage& s) { s.add_card(0, 0.7f, glowing(Vec3(9)), moved({-1, 5, -1}) * kFacingDown); }},
      {"ball", [](Stage& s) {
         s.add_sphere(glowing(Vec3(9)), moved({-3, 6, -1}) * glm::scale(DMat4(1), DVec3(0.5)), 8);
       }}};
  for (const auto& [name, add_light] : lights) {
    INFO(std::string(name));
    Stage stage = things_on_ground(1000);
    add_light(stage);
    check_shadows(stage, 0.15, stage.scene.lights.empty() ? 128 : 16);
  }
}

TEST_CASE("raster: a flat face with rounded normals takes shadows") {
  Stage stage = things_on_ground(4);
  stage.scene.meshes[0].primitives[0].first_normal = u32(stage.scene.normals.size());
  for (int i = 0; i < 4; ++i) stage.scene.normals.push_back(unit(stage.scene.positions[i] + Vec3(0, 0, 8)));
  stage.add_sun({0.3f, -2, 0.2f});
  check_shadows(stage, 0.15);
}

TEST_CASE("raster: grazing light does not pass under a wall") {
  for (const bool has_area : {false, true}) {
    Stage stage;
    stage.add_card(0, 20, matte(), kFacingUp);
    stage.add_card(0, 20, matte(), moved({0, -17, 0}));
    if (has_area)
      stage.add_card(0, 0.5f, glowing(Vec3(1000)), moved({0, 1.5, -14}));
    else
      stage.scene.lights.push_back(point_light({0, 1.5, -14}, 1000));
    stage.camera = {"", look_at({0, 1, 1}, {0, 0, 1}), Orthographic{1.9}};
    on_every_device([&](Renderer& renderer) {
      stage.request.shadows = false;
      const double unshadowed = stage.render(renderer).mean();
      stage.request.shadows = true;
      CHECK(stage.render(renderer).mean() < 0.03 * unshadowed);
    });
  }
}

TEST_CASE("raster: bands and full queues leave a shadowed, blended picture as it is") {
  Stage stage = things_on_ground(1000);
  stage.add_sphere(unlit({1, 0, 0}, 0.5f), moved({0, 1, 1}), 8);
  stage.add_sun({1, -2, 0.5f});
  stage.request = {.width = 100, .height = 200, .samples = 6};
  on_every_device([&](Renderer& renderer) {
    stage.request.limits = {};
    const Picture whole = stage.render(renderer);
    stage.request.limits = {.samples_in_flight = 1, .queued_triangles = 1};
    CHECK(relative_error(stage.render(renderer), whole) < 1e-3);
  });
}

}  // namespace twinlight::test
