// Light through glass.
#include "render/path_stage.h"

namespace twinlight::test {

namespace {

using doctest::Approx;

// It reflects nothing from outside.
Material clear_glass(float roughness = 0, float tint = 1) {
  return {.base_color = {tint, tint, tint, 1},
          .metallic = 0,
          .specular = 0,
          .roughness = roughness,
          .transmission = 1,
          .double_sided = true};
}

}  // namespace

TEST_CASE("path: white glass vanishes in a white furnace, thin or solid, smooth or rough") {
  for (const bool is_solid : {false, true})
    for (const float roughness : {0.0f, 0.6f}) {
      Stage stage(Mode::path);
      stage.scene.environment = Environment::constant(Vec3(1));
      stage.add_sphere(
          {.metallic = 0, .roughness = roughness, .transmission = 1, .thickness = float(is_solid)},
          moved({0, 0, -2}));
      stage.request.width = stage.request.height = 32;
      stage.request.samples = 32;
      stage.request.bounces = 32;
      on_every_device([&](Renderer& renderer) {
        const Picture picture = stage.render(renderer);
        CHECK(picture.mean() / picture.mean(3) == Approx(1).epsilon(0.02).scale(0));
      });
    }
}

TEST_CASE("path: a slab shifts what lies behind it as Snell's law says, and a thin wall does not") {
  for (const bool is_solid : {false, true}) {
    Stage stage(Mode::path);
    stage.camera.projection = Orthographic{2};
    stage.add_cube(
        {.metallic = 0, .specular = 0, .roughness = 0, .transmission = 1, .thickness = float(is_solid)},
        moved({0, 0, -9}) * turned(45, {0, 1, 0}) * glm::scale(DMat4(1), {5, 5, 0.5}));
    stage.add_card(-20, 9, unlit(Vec3(1)), moved({9, 0, 0}));  // the right half
    stage.request.samples = 4;
    // At 45 degrees, with 5% lost at the second face. The ray bends towards the normal, which leans to -X.
    const double refracted = std::asin(std::sqrt(0.5) / 1.5),
                 shift = std::sin(kPi / 4 - refracted) / std::cos(refracted);
    on_every_device([&](Renderer& renderer) {
      CHECK(stage.render(renderer).mean() ==
            Approx(is_solid ? (1 - shift) / 2 * 0.95 : 0.5).epsilon(0.02).scale(0));
    });
  }
}

TEST_CASE("a volume absorbs as Beer and Lambert say") {
  Stage stage = path_stage(1, 4);
  stage.camera.projection = Orthographic{1};
  Material glass = clear_glass();
  glass.ior = 1;
  glass.absorption = Vec3(0.3f);
  glass.thickness = 2;
  stage.add_cube(glass, moved({0, 0, -9}) * glm::scale(DMat4(1), DVec3(2)));
  stage.add_card(-20, 9, glowing(Vec3(1)));
  in_every_mode(stage, [](const Stage& own, Renderer& renderer) {
    CHECK(own.render(renderer).mean() == Approx(std::exp(-0.3 * 4)).epsilon(1e-4));
  });

  stage.add_card(-8, 1, glowing(Vec3(1)));  // inside
  check_every_pixel(stage, std::exp(-0.3), 1e-4);
}

TEST_CASE("the sun shines through a pane") {
  for (const Mode mode : {Mode::path, Mode::hybrid}) {
    Stage stage = path_stage(4);
    stage.request.mode = mode;
    stage.request.bounces = 0;
    stage.add_card(-1, 2);
    stage.add_card(1, 9, {.metallic = 0, .roughness = 0, .transmission = 1});
    stage.add_sun();
    check_every_pixel(stage, 0.5 * 0.96, 1e-3);
  }
}

// At one sample, the rays of the picture's diagonals meet the edge between a card's two triangles.
TEST_CASE("a ray along the seam of a pane is tinted once") {
  Stage stage = path_stage(1);
  stage.request.bounces = 0;
  stage.add_card(-1, 2);
  stage.add_card(1, 8, clear_glass(0, 0.5f));
  stage.add_sun();
  check_every_pixel(stage, 0.5 * 0.5, 1e-4);
}

TEST_CASE("path: panes tint every kind of light once each, and use up no bounce") {
  Stage stage = spot_on_floor();
  stage.request.bounces = 0;
  for (const float z : {-0.5f, 0.2f, 0.4f}) stage.add_card(z, 900, clear_glass(0, 0.8f));
  double irradiance = 1;
  SUBCASE("a sun") { stage.add_sun(); }
  SUBCASE("an even sky") { stage.scene.environment = Environment::constant(Vec3(1)); }
  SUBCASE("a lamp that both ways of sampling find") {
    stage.add_card(-1, 2, glowing(Vec3(1)), kFacingAway);
    irradiance = form_factor(2, 2);
  }
  check_mean(stage, 0.5 * irradiance * std::pow(0.8, 4), 0.01);
}

// A surface that is unlit is found by the material's samples alone.
TEST_CASE("path: sampling a light behind rough glass changes the noise, but not the mean") {
  for (const bool is_solid : {false, true}) {
    const auto stage_with = [&](const Material& lamp) {
      Stage stage = path_stage(4096, 8);
      stage.camera.projection = Perspective{30};
      Material glass = clear_glass(0.6f);
      glass.thickness = float(is_solid);
      stage.add_cube(glass, moved({0, 0, -2}) * glm::scale(DMat4(1), {3, 3, 0.2}));
      stage.add_card(-3.5f, 0.7f, lamp);
      return stage;
    };
    check_mean(stage_with(glowing(Vec3(1))), stage_with(unlit(Vec3(1))).render(renderers()[0]).mean(), 0.02);
  }
}

}  // namespace twinlight::test
