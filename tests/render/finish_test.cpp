// Anisotropy, iridescence, dispersion and diffuse transmission.
#include <complex>

#include "core/color.h"
#include "render/path_stage.h"

namespace twinlight::test {
namespace {

// The middle of a card at z = -1, seen head-on.
Stage finish_swatch(u32 samples = 256) {
  Stage stage = path_stage(samples, 4);
  stage.camera.projection = Perspective{0.1};
  return stage;
}

DVec3 mean_color(const Picture& picture) { return {picture.mean(0), picture.mean(1), picture.mean(2)}; }

void check_color_in_every_mode(const Stage& stage, DVec3 expected, double tolerance) {
  in_every_mode(stage, [&](const Stage& own, Renderer& renderer) {
    const DVec3 color = mean_color(own.render(renderer));
    for (int i = 0; i < 3; ++i) {
      INFO("channel ", i, ": ", color[i], " for ", expected[i]);
      CHECK(std::abs(color[i] - expected[i]) <= tolerance);
    }
  });
}

// Airy's sum for each wavelength, seen head-on, through the observer of Wyman, Sloan and Shirley 2013.
DVec3 film_reflectance(double film_ior, double base_ior, double thickness) {
  const double top = (1 - film_ior) / (1 + film_ior), bottom = (film_ior - base_ior) / (film_ior + base_ior);
  const DMat3 to_rgb(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.204, -0.4986, 0.0415, 1.057);
  DVec3 sum(0), white(0);
  for (int nanometres = 380; nanometres < 780; ++nanometres) {
    const auto lobe = [&](double peak, double below, double above) {
      return std::exp(-0.5 * std::pow((nanometres - peak) * (nanometres < peak ? below : above), 2));
    };
    const DVec3 seen =
        to_rgb * DVec3(0.362 * lobe(442, 0.0624, 0.0374) + 1.056 * lobe(599.8, 0.0264, 0.0323) -
                           0.065 * lobe(501.1, 0.049, 0.0382),
                       0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322),
                       1.217 * lobe(437, 0.0845, 0.0278) + 0.681 * lobe(459, 0.0385, 0.0725));
    const std::complex<double> echo = bottom * std::polar(1.0, 4 * kPi * film_ior * thickness / nanometres);
    sum += seen * std::norm((top + echo) / (1.0 + top * echo));
    white += seen;
  }
  return sum / white;
}

}  // namespace

TEST_CASE("a thin film has the colour of Airy's sum") {
  for (const auto& [film_ior, thickness] :
       {std::pair{1.3f, 0.0f}, {1.3f, 105.0f}, {2.0f, 250.0f}, {2.0f, 400.0f}}) {
    Stage stage = finish_swatch(16);
    stage.scene.environment = Environment::constant(Vec3(1));
    stage.add_card(-1, 2,
                   {.base_color = {0, 0, 0, 1},
                    .metallic = 0,
                    .roughness = 0,
                    .iridescence = 1,
                    .film_ior = film_ior,
                    .thickest_film = thickness});
    CAPTURE(thickness);
    check_color_in_every_mode(stage, film_reflectance(film_ior, 1.5, thickness),
                              film_ior == 2 ? 0.02 : 0.002);
  }
}

TEST_CASE("a film's textures give its cover in red and its thickness in green") {
  Stage stage = finish_swatch(16);
  stage.scene.environment = Environment::constant(Vec3(1));
  Material material = {.base_color = {0, 0, 0, 1},
                       .metallic = 0,
                       .roughness = 0,
                       .iridescence = 1,
                       .thinnest_film = 55,
                       .thickest_film = 305};
  material.iridescence_texture = material.film_thickness_texture =
      stage.add_texture({1, 1, {pack_rgba8(153u, 51u, 0u, 0u)}});
  stage.add_card(-1, 2, material);
  check_color_in_every_mode(stage, lerp(DVec3(0.04), film_reflectance(1.3, 1.5, 105), 0.6), 0.002);
}

TEST_CASE("anisotropy spreads a highlight along the tangent, turned by its rotation and its texture") {
  // A black dielectric, so that further bounces between facets add next to nothing. The sun is 30 degrees
  // off.
  const auto expected = [](double along, double across) {
    const double tilt = kPi / 12, cos_in = std::cos(2 * tilt);
    const double density =
        1 / (kPi * along * across *
             std::pow(std::pow(std::sin(tilt) / along, 2) + std::pow(std::cos(tilt), 2), 2));
    return DVec3(kPi * 0.04 * density * 0.5 * cos_in / (cos_in + std::hypot(along * 0.5, cos_in)));
  };
  const double smooth = 0.09, rough = smooth + (1 - smooth) * 0.25;
  Stage stage = finish_swatch(1);
  Material material = {.base_color = {0, 0, 0, 1}, .metallic = 0, .roughness = 0.3f, .anisotropy = 0.5f};
  Vec2 from(1, 0);
  DVec3 color = expected(rough, smooth);
  SUBCASE("along") {}
  SUBCASE("across") {
    from = {0, 1};
    color = expected(smooth, rough);
  }
  SUBCASE("anticlockwise") { from = material.anisotropy_turn = {0.6f, 0.8f}; }
  SUBCASE("by its texture") {
    material.anisotropy = 1;
    from = {0.6f, 0.8f};
    material.anisotropy_texture =
        stage.add_texture({2, 1, {pack_rgba8(204u, 230u, 127u, 0u), pack_rgba8(204u, 229u, 128u, 0u)}});
  }
  stage.add_card(-1, 2, material);
  stage.add_sun(-Vec3(from * 0.5f, std::sqrt(0.75f)));
  check_color_in_every_mode(stage, color, 0.02 * color.x);
}

TEST_CASE("rasterized sheen takes its light from where traced sheen does") {
  Stage stage = path_stage(256, 32);
  stage.add_sphere({.base_color = {0, 0, 0, 1},
                    .metallic = 0,
                    .specular = 0,
                    .sheen_color = Vec3(1),
                    .sheen_roughness = 0.5f},
                   moved({0, 0, -1.5}));
  stage.scene.environment = Environment::studio();
  on_every_device([&](Renderer& renderer) {
    Stage rasterized = stage;
    rasterized.request.mode = Mode::raster;
    rasterized.request.samples = 16;
    CHECK(relative_error(rasterized.render(renderer), stage.render(renderer)) < 0.2);
  });
}

TEST_CASE("a translucent sheet shows the light behind it in its own colour") {
  Stage stage = finish_swatch();
  Material leaf = matte();
  leaf.translucency = 0.4f;
  leaf.translucency_color = {0.25f, 1, 0};
  stage.add_card(-1, 2, leaf);
  const DVec3 through = 0.4 * DVec3(leaf.translucency_color), back(0.6 * 0.5);
  SUBCASE("from a sun behind") {
    stage.add_sun({0, 0.6f, 0.8f});
    check_color_in_every_mode(stage, through * 0.8, 0.002);
  }
  SUBCASE("from a sun in front") {
    stage.add_sun();
    check_color_in_every_mode(stage, back, 0.002);
  }
  SUBCASE("from all sides") {
    stage.scene.environment = Environment::constant(Vec3(1));
    check_color_in_every_mode(stage, through + back, 0.01);
  }
}

TEST_CASE("dispersion bends each colour by its own index, and loses none") {
  // Through a face that is tilted by 60 degrees, onto a wall whose brightness tells where a ray lands.
  Stage stage = finish_swatch(1024);
  stage.add_card(
      0, 1,
      {.metallic = 0, .specular = 0, .roughness = 0, .transmission = 1, .thickness = 1, .dispersion = 8},
      moved({0, 0, -1}) * turned(60, {0, 1, 0}));
  stage.add_card(-3, 2, unlit(Vec3(1))).first_color = 0;
  for (const Vec3 corner : std::span(stage.scene.positions).last(4))
    stage.scene.colors.emplace_back(Vec3(0.5f + corner.x / 4), 1);
  on_every_device([&](Renderer& renderer) {
    const DVec3 color = mean_color(stage.render(renderer));
    for (int i = 0; i < 3; ++i) {
      const double bend = kPi / 3 - std::asin(std::sin(kPi / 3) / (1.4 + 0.1 * i));
      CHECK(color[i] == doctest::Approx(0.5 - std::tan(bend) / 2).epsilon(0.01).scale(0));
    }
  });
}

}  // namespace twinlight::test
