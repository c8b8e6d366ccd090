// The layers of the material, which are the same in every mode.
#include "core/color.h"
#include "render/path_stage.h"

namespace twinlight::test {
namespace {

// The middle of a card, seen head-on under a white sky.
Stage swatch() {
  Stage stage = path_stage(256, 4);
  stage.camera.projection = Perspective{0.1};
  stage.scene.environment = Environment::constant(Vec3(1));
  return stage;
}

TextureSlot one_texel(Stage& stage, u32 r, u32 g, u32 b, u32 a) {
  return stage.add_texture({1, 1, {pack_rgba8(r, g, b, a)}});
}

void check_every_mode(const Stage& stage, double expected, double tolerance) {
  in_every_mode(stage, [&](const Stage& own, Renderer& renderer) {
    CHECK(own.render(renderer).mean() == doctest::Approx(expected).epsilon(tolerance).scale(0));
  });
}

}  // namespace

TEST_CASE("white layers vanish in a furnace") {
  for (const Material& material :
       {Material{.metallic = 0, .roughness = 0.5f, .clearcoat = 1},
        Material{.roughness = 0.7f, .clearcoat = 1, .clearcoat_roughness = 0.4f},
        Material{.metallic = 0, .sheen_color = Vec3(1), .sheen_roughness = 0.3f},
        Material{.sheen_color = Vec3(1), .sheen_roughness = 1, .clearcoat = 0.5f}}) {
    Stage stage = path_stage(32);
    stage.add_sphere(material, moved({0, 0, -1.2}), 24);
    stage.scene.environment = Environment::constant(Vec3(1));
    stage.request.background.kind = BackgroundKind::environment;
    check_every_mode(stage, 1, 0.01);
  }
}

TEST_CASE("a clearcoat reflects four per cent head-on, and the base gets the rest") {
  Stage stage = swatch();
  Material material = matte();
  material.clearcoat = 1;
  stage.add_card(-1, 2, material);
  check_every_mode(stage, 0.04 + 0.96 * 0.5, 0.004);
}

TEST_CASE("each texture of a layer is read from its own channel") {
  Stage stage = swatch();
  Material material = {.base_color = {0, 0, 0, 1}, .metallic = 0, .roughness = 0};
  double expected = 0.04 * 0.2;
  SUBCASE("specular") { material.specular_texture = one_texel(stage, 255, 255, 255, 51); }
  SUBCASE("specular colour") {
    material.specular_color_texture = one_texel(stage, 128, 255, 255, 0);
    expected = 0.04 * 0.2159;
  }
  SUBCASE("clearcoat") {
    material.specular = 0;
    material.clearcoat = material.clearcoat_roughness = 1;
    material.clearcoat_texture = material.clearcoat_roughness_texture = one_texel(stage, 51, 0, 255, 255);
  }
  SUBCASE("sheen") {
    material.specular = 0;
    material.sheen_color = Vec3(1);
    material.sheen_roughness = 1;
    material.sheen_color_texture = one_texel(stage, 128, 255, 255, 0);
    material.sheen_roughness_texture = one_texel(stage, 0, 0, 0, 255);
    expected = 0.2159 * 0.1638;  // the extension's formulas, integrated with NumPy
  }
  stage.add_card(-1, 2, material);
  check_every_mode(stage, expected, 0.01);
}

TEST_CASE("a clearcoat has a normal map of its own") {
  Stage stage = swatch();
  Material material = matte(Vec3(0));
  material.clearcoat = 1;
  material.clearcoat_roughness = 0.5f;
  material.clearcoat_normal_texture = one_texel(stage, 191, 128, 238, 255);  // 30 degrees towards +X
  stage.add_card(-1, 2, material);
  stage.scene.environment.reset();
  stage.add_sun({-std::sqrt(0.75f), 0, -0.5f});
  // At the highlight's peak, F D G / (4 cos), with alpha = 1/4. Multiple scattering adds under a per cent.
  const double lambda = (std::sqrt(1 + 1.0 / 16 / 3) - 1) / 2;
  check_every_mode(stage, 0.04 * 16 / (1 + 2 * lambda) / (4 * std::sqrt(0.75)), 0.015);
}

TEST_CASE("under a sun, all modes give a layered ball the same picture") {
  Stage stage = path_stage(1, 32);
  stage.add_sphere({.base_color = {0.8f, 0.2f, 0.1f, 1},
                    .metallic = 0.3f,
                    .roughness = 0.6f,
                    .sheen_color = {0, 0.5f, 1},
                    .sheen_roughness = 0.5f,
                    .clearcoat = 1,
                    .clearcoat_roughness = 0.3f},
                   moved({0, 0, -1.5}));
  stage.add_sun(unit({1, -1, -1}));
  stage.request.shadows = false;
  stage.request.bounces = 0;
  in_every_mode(stage, [&](const Stage& own, Renderer& renderer) {
    CHECK(relative_error(own.render(renderer), stage.render(renderer)) < 1e-3);
  });
}

TEST_CASE("a normal map that faces away is not black") {
  Stage stage = path_stage(16, 64);
  Material mirror = {.roughness = 0};
  mirror.normal_texture = one_texel(stage, 218, 128, 218, 255);
  stage.add_card(0, 1, mirror).first_tangent = 0;
  stage.scene.tangents.assign(4, {1, 0, 0, 1});
  stage.scene.environment = Environment::constant(Vec3(1));
  stage.camera = {"", look_at({-5.67, 0, 1}, {0, 0, 0}), Perspective{2}};
  in_every_mode(stage, [&](const Stage& own, Renderer& renderer) {
    const Picture picture = own.render(renderer);
    CHECK(picture.least() > 0.75);
    CHECK(picture.mean() > 0.95);
    CHECK(picture.most() < 1.05);
  });
}

TEST_CASE("a coarse ball has the terminator of a smooth one") {
  const Vec3 to_sun = unit({1, 0.3f, 0.2f});
  Stage stage = path_stage(1, 96);
  stage.add_sphere(matte(), moved({0, 0, -1.5}), 6);
  stage.add_sun(-to_sun);
  stage.request.bounces = 0;
  for (const Mode mode : {Mode::path, Mode::hybrid}) {
    stage.request.mode = mode;
    on_every_device([&](Renderer& renderer) {
      const auto p = stage.render(renderer, {Pass::color, Pass::normal});
      double worst = 0;
      for (int y = 0; y < 96; ++y)
        for (int x = 0; x < 96; ++x)
          worst = max_of(
              worst, std::abs(p[0].at(x, y) - 0.5 * max_of(glm::dot(p[1].rgb(x, y), DVec3(to_sun)), 0.0)));
      CHECK(worst < 0.01);
    });
  }
}

}  // namespace twinlight::test
