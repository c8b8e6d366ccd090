// Light without rays: against closed forms, and against the path tracer.
#include <random>

#include "core/color.h"
#include "render/stage.h"

namespace twinlight::test {
namespace {

using doctest::Approx;

void check_against_direct_paths(Stage stage, double tolerance, u32 samples = 256) {
  stage.request = {.mode = Mode::path, .width = 32, .height = 32, .samples = samples, .bounces = 0};
  const Picture reference = stage.render(renderers().front());
  stage.request.mode = Mode::raster;
  stage.request.samples = 16;
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK(relative_error(picture, reference) < tolerance);
    CHECK(picture.mean() == Approx(reference.mean()).epsilon(tolerance).scale(0));
  });
}

}  // namespace

TEST_CASE("raster: a sun, a point light and the sky each make grey read one half") {
  Stage sun, point, sky, studio_sized_sky;
  sun.add_sun();
  point.scene.lights.push_back(point_light({0, 0, 0}, kPi));
  sky.scene.environment = Environment::constant(Vec3(1));
  studio_sized_sky.scene.environment = Environment{300, 150, std::vector<Vec3>(size_t(300) * 150, Vec3(1))};
  for (Stage& stage : std::array{sun, point, sky, studio_sized_sky}) {
    stage.add_card(-1, 2);
    stage.request.width = stage.request.height = 65;
    on_every_device(
        [&](Renderer& renderer) { CHECK(stage.render(renderer).at(32, 32) == Approx(0.5).epsilon(1e-4)); });
  }
}

TEST_CASE("raster: white materials vanish in a white furnace") {
  for (const float metallic : {0.0f, 0.5f, 1.0f})
    for (const float roughness : {0.0f, 0.4f, 1.0f}) {
      Stage stage;
      stage.scene.environment = Environment::constant(Vec3(1));
      stage.request.background.kind = BackgroundKind::environment;
      stage.add_sphere({.metallic = metallic, .roughness = roughness}, moved({0, 0, -2}), 16);
      on_every_device([&](Renderer& renderer) {
        const Picture picture = stage.render(renderer);
        CHECK(picture.least() > 0.999);
        CHECK(picture.most() < 1.001);
      });
    }
}

TEST_CASE("raster: a sun of one texel is not lost") {
  Stage stage;
  stage.add_card(-1, 2);
  stage.scene.environment = Environment{512, 256, std::vector<Vec3>(size_t(512) * 256, Vec3(0))};
  stage.scene.environment->radiance[128 * 512 + 384] = Vec3(100000);
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK(picture.least() == Approx(2.4).epsilon(0.02).scale(0));
    CHECK(picture.most() == Approx(2.4).epsilon(0.02).scale(0));
  });
}

TEST_CASE("raster: image-based light is close to the path tracer's") {
  for (const float metallic : {0.0f, 1.0f})
    for (const float roughness : {0.05f, 0.25f, 0.5f, 0.75f, 1.0f}) {
      INFO("metallic ", metallic, ", roughness ", roughness);
      Stage stage;
      stage.scene.environment = Environment::studio();
      stage.add_sphere({.base_color = {0.9f, 0.6f, 0.3f, 1}, .metallic = metallic, .roughness = roughness});
      stage.camera = {"", look_at({1.5, 1, 2.5}, {0, 0, 0}), Perspective{40}};
      check_against_direct_paths(stage, metallic > 0 ? 0.1 : 0.03);
    }
}

TEST_CASE("raster: hundreds of lights, with ranges and cones, add up as they should") {
  std::mt19937 engine(4);
  const auto random = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(engine);
  };
  Stage stage;
  stage.add_card(-1, 2);
  stage.request.shadows = false;
  for (int i = 0; i < 300; ++i)
    stage.scene.lights.push_back({.kind = i % 3 ? LightKind::point : LightKind::spot,
                                  .intensity = Vec3(0.01f),
                                  .position = {random(-1, 1), random(-1, 1), random(-0.9f, -0.7f)},
                                  .direction = unit({random(-1, 1), random(-1, 1), -1}),
                                  .range = i % 10 ? random(0.2f, 0.6f) : kInfinity,
                                  .inner_angle = 0.2f,
                                  .outer_angle = 0.6f});
  const auto expected_at = [&](DVec3 point) {
    double sum = 0;
    for (const Light& light : stage.scene.lights) {
      const double distance = glm::distance(point, light.position);
      const DVec3 travel = (point - light.position) / distance;
      const double cone =
          (glm::dot(travel, DVec3(light.direction)) - std::cos(0.6)) / (std::cos(0.2) - std::cos(0.6));
      sum += 0.01 * -travel.z / (distance * distance) *
             clamp_to(1 - std::pow(distance / light.range, 4), 0.0, 1.0) *
             (light.kind == LightKind::spot ? std::pow(clamp_to(cone, 0.0, 1.0), 2) : 1);
    }
    return sum * 0.5 / kPi;
  };
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    double worst = 0;
    for (int y = 0; y < 64; ++y)
      for (int x = 0; x < 64; ++x)
        worst = max_of(worst,
                       std::abs(picture.at(x, y) / expected_at({(x - 31.5) / 32, (31.5 - y) / 32, -1}) - 1));
    CHECK(worst < 1e-3);
  });
}

TEST_CASE("raster: a square light gives its form factor") {
  Stage stage;
  stage.add_card(-1, 2);
  stage.add_card(-1, 1, glowing(Vec3(1)), turned(180, {0, 1, 0}));
  stage.request.width = stage.request.height = 65;
  // Four times the corner of a rectangle whose sides are half its distance.
  const double x = 0.5 / std::sqrt(1.25), form_factor = 4 / kPi * x * std::atan(x);
  on_every_device([&](Renderer& renderer) {
    CHECK(stage.render(renderer).at(32, 32) == Approx(0.5 * form_factor).epsilon(1e-3).scale(0));
  });
}

TEST_CASE("raster: glowing shapes are within a tenth of the path tracer's direct light") {
  const auto disc = [](Stage& stage) {
    std::vector<Vec3> fan;
    const auto rim = [](int i) {
      return Vec3(std::cos(float(i) * kPi / 32), std::sin(float(i) * kPi / 32), 0);
    };
    for (int i = 0; i < 64; ++i) fan.insert(fan.end(), {Vec3(0), rim(i), rim(i + 1)});
    stage.add(fan, {}, glowing(Vec3(5)), moved({0, 2, -4}) * turned(20, {1, 0, 0}));
  };
  const std::pair<const char*, std::function<void(Stage&)>> lights[] = {
      {"small", [](Stage& s) { s.add_card(0, 0.01f, glowing(Vec3(1e5f)), moved({1, 5, -2}) * kFacingDown); }},
      {"vast", [](Stage& s) { s.add_card(0, 12, glowing(Vec3(1)), moved({0, 6, 0}) * kFacingDown); }},
      {"sunk in the floor",
       [](Stage& s) { s.add_card(0, 2, glowing(Vec3(2)), moved({-4, 1, 0}) * turned(90, {0, 1, 0})); }},
      {"disc", disc},
      {"ball", [](Stage& s) { s.add_sphere(glowing(Vec3(9)), moved({3, 4, -1}), 12); }},
      {"two colours", [](Stage& s) {
         s.add_card(0, 1, glowing({9, 0, 0}), moved({-3, 5, 0}) * kFacingDown);
         s.add_card(0, 0.5f, glowing({0, 0, 9}), moved({3, 5, 0}) * kFacingDown);
       }}};
  for (const auto& [name, add_light] : lights)
    for (const auto& [metallic, roughness] : {std::pair{0.0f, 0.3f}, {1.0f, 0.35f}, {1.0f, 0.7f}}) {
      INFO(std::string(name), ", metallic ", metallic, ", roughness ", roughness);
      Stage stage;
      const Material material = {
          .base_color = {0.7f, 0.7f, 0.7f, 1}, .metallic = metallic, .roughness = roughness};
      stage.add_card(0, 3, material, kFacingUp);
      stage.add_sphere(material, moved({0, 0.7, 0}) * glm::scale(DMat4(1), DVec3(0.7)), 24);
      stage.camera = {"", look_at({0, 4, 4}, {0, 0, 0}), Perspective{40}};
      add_light(stage);
      check_against_direct_paths(stage, 0.1);
    }
}

TEST_CASE("raster: each of many lamps lights its own surroundings") {
  for (const bool bulbs : {false, true}) {
    INFO(std::string(bulbs ? "bulbs" : "panels"));
    Stage stage;
    stage.add_card(0, 9, matte(), kFacingUp);
    for (int i = 0; i < 49; ++i) {
      const DMat4 place = moved({i % 7 * 2 - 6, 1, (i - i % 7) / 3.5 - 6});
      if (bulbs)
        stage.add_sphere(glowing(Vec3(50)), place * glm::scale(DMat4(1), DVec3(0.08)), 8);
      else
        stage.add_card(0, 0.2f, glowing(Vec3(9)), place * kFacingDown);
    }
    stage.camera = {"", look_at({0, 0.8, 0}, {0, 0, 0}), Orthographic{8}};
    check_against_direct_paths(stage, 0.1, 2048);
  }
}

TEST_CASE("raster: what is cut out of a lamp does not shine") {
  Stage stage;
  stage.add_card(-1, 2);
  Material lamp = glowing(Vec3(1));
  lamp.alpha_mode = AlphaMode::mask;
  lamp.base_color_texture =
      stage.add_texture({4, 1, {0xffffffff, 0xffffff, 0xffffff, 0xffffff}}, {.nearest = true});
  stage.add_card(-9, 0.5f, lamp, turned(180, {0, 1, 0}));
  stage.request.shadows = false;
  on_every_device([&](Renderer& renderer) {
    CHECK(stage.render(renderer).at(32, 32) == Approx(0.5 / kPi * 0.25 / 100).epsilon(0.03).scale(0));
  });
}

}  // namespace twinlight::test
