// Blending, anti-aliasing, textures, points, lines and wires.
#include <random>

#include "core/color.h"
#include "render/stage.h"

namespace twinlight::test {
namespace {

using doctest::Approx;

bool is_near(const Picture& picture, int x, int y, DVec4 color, double tolerance = 1e-5) {
  return glm::length(DVec4(picture.rgb(x, y), picture.at(x, y, 3)) - color) <= tolerance;
}

// Black and white, in stripes `width` texels wide that run along v.
Image stripes(int side, int width) {
  Image image = {side, side, {}};
  for (int i = 0; i < side * side; ++i)
    image.texels.push_back(i % side / width % 2 ? 0xffffffff : 0xff000000);
  return image;
}

}  // namespace

TEST_CASE("raster: sheets that cross blend in the right order") {
  for (const bool red_first : {true, false}) {
    Stage stage;
    for (const bool is_red : {red_first, !red_first}) {
      const float rise = is_red ? 1 : -1;
      stage.add({{-2, -2, -2 - rise}, {2, -2, -2 + rise}, {2, 2, -2 + rise}, {-2, 2, -2 - rise}},
                {0, 1, 2, 0, 2, 3}, unlit(is_red ? Vec3(1, 0, 0) : Vec3(0, 0, 1), 0.5f));
    }
    on_every_device([&](Renderer& renderer) {
      const Picture picture = stage.render(renderer);
      CHECK(is_near(picture, 40, 32, {0.5, 0, 0.25, 0.75}));
      CHECK(is_near(picture, 23, 32, {0.25, 0, 0.5, 0.75}));
    });
  }
}

TEST_CASE("raster: any number of layers blends exactly, and only in front of what is opaque") {
  constexpr int kLayers = 37, kInFront = 30;
  Stage stage;
  DVec3 color(0);
  double through = 1;
  const auto color_of = [](int layer) { return Vec3(layer % 2, layer % 3 == 0, float(layer) / kLayers); };
  for (int layer = 0; layer < kInFront; ++layer, through *= 0.9)
    color += DVec3(color_of(layer)) * 0.1 * through;
  for (int i = 0; i < kLayers; ++i)
    stage.add_card(-1 - float(i * 10 % kLayers), 99, unlit(color_of(i * 10 % kLayers), 0.1f));
  stage.add_card(-0.5f - kInFront, 99, unlit({0, 1, 0}));
  for (const u32 samples : {1, 4, 7}) {
    stage.request.samples = samples;
    on_every_device([&](Renderer& renderer) {
      const auto p = stage.render(renderer, {Pass::color, Pass::depth});
      CHECK(is_near(p[0], 10, 53, {color + DVec3(0, through, 0), 1}));
      CHECK(is_near(p[0], 20, 20, {color + DVec3(0, through, 0), 1}));
      CHECK(p[1].count(1) == 64 * 64);
    });
  }
}

TEST_CASE("raster: glass covers its pixels, tints what is behind it and neither gains nor loses light") {
  Stage stage;
  stage.scene.environment = Environment::constant(Vec3(1));
  stage.add_card(-1, 0.5f, {.base_color = {1, 0.5f, 0, 1}, .metallic = 0, .roughness = 0, .transmission = 1});
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK(is_near(picture, 32, 32, {1, 0.04 + 0.96 / 2, 0.04, 1}, 2e-3));
    CHECK(is_near(picture, 2, 2, DVec4(0)));
  });
}

TEST_CASE("raster: coverage converges to the area, and edges keep their colour") {
  Stage stage;
  stage.add_card(-1, 0.5f, unlit({1, 0.216f, 0}), turned(30, {0, 0, 1}));
  const auto coverage_error = [](const Picture& alpha) {
    double worst = 0;
    for (int y = 0; y < 64; ++y)
      for (int x = 0; x < 64; ++x) {
        int inside = 0;
        for (int i = 0; i < 1024; ++i) {
          const DVec2 at = DVec2(x - 32, y - 32) + (DVec2(i % 32, i >> 5) + 0.5) / 32.0;
          inside += max_of(std::abs(at.x * std::sqrt(0.75) - at.y / 2),
                           std::abs(at.x / 2 + at.y * std::sqrt(0.75))) < 16;
        }
        worst = max_of(worst, std::abs(alpha.at(x, y, 3) - inside / 1024.0));
      }
    return worst;
  };
  for (const auto& [samples, tolerance] : {std::pair{4, 0.3}, {7, 0.25}, {16, 0.11}, {64, 0.05}}) {
    stage.request.samples = samples;
    on_every_device([&, most = tolerance](Renderer& renderer) {
      const auto p = stage.render(renderer, {Pass::color, Pass::display});
      CHECK(coverage_error(p[0]) < most);
      for (int i = 0; i < 64 * 64; ++i)
        if (p[1].at(i % 64, i / 64, 3) > 0) REQUIRE(p[1].rgb(i % 64, i / 64) == DVec3(255, 128, 0));
    });
  }
}

TEST_CASE("raster: the edge of a lamp is as smooth as any other") {
  Stage stage;
  stage.add_card(-2, 9, glowing(Vec3(0)));
  stage.add_card(-1, 0.5f + 0.25f / 32, glowing(Vec3(1000)));  // a quarter of a pixel over the edge
  stage.request.samples = 4;
  stage.request.tone_map = ToneMap::none;
  stage.request.shadows = false;
  on_every_device([&](Renderer& renderer) {
    const auto p = stage.render(renderer, {Pass::color, Pass::display});
    CHECK(p[0].at(48, 32) == Approx(250));
    CHECK(p[1].at(48, 32) == to_srgb_byte(0.25f));
  });
}

TEST_CASE("raster: a time limit takes fewer samples, and still a whole picture") {
  Stage stage;
  stage.add_card(-1, 2, unlit(Vec3(1)));
  stage.request.samples = 1 << 24;
  stage.request.time_limit_seconds = 1e-9;
  on_every_device([&](Renderer& renderer) { CHECK(stage.render(renderer).count(1, 3) == 64 * 64); });
}

TEST_CASE("every byte survives the way through linear light") {
  for (u32 byte = 0; byte < 256; ++byte) CHECK(to_srgb_byte(srgb_to_linear(float(byte) / 255)) == byte);
}

TEST_CASE("raster: textures are averaged in linear light, at any size") {
  for (const int side : {256, 250}) {
    Stage stage;
    Material material = unlit(Vec3(1));
    material.base_color_texture = stage.add_texture(stripes(side, 1));
    stage.add_card(-8, 1, material);
    on_every_device(
        [&](Renderer& renderer) { CHECK(stage.render(renderer).at(31, 30) == Approx(0.5).epsilon(0.01)); });
  }
}

TEST_CASE("raster: data textures are averaged as they are stored") {
  Stage stage;
  Material material = matte();
  material.occlusion_texture = stage.add_texture(stripes(256, 1));
  stage.add_card(-8, 1, material);
  stage.scene.environment = Environment::constant(Vec3(1));
  on_every_device(
      [&](Renderer& renderer) { CHECK(stage.render(renderer).at(31, 30) == Approx(0.25).epsilon(0.002)); });
}

TEST_CASE("raster: textures wrap as their samplers say") {
  for (const auto& [wrap, expected] : {std::pair{Wrap::repeat, 0}, {Wrap::clamp, 1}, {Wrap::mirror, 1}}) {
    Stage stage;
    Material material = unlit(Vec3(1));
    material.base_color_texture = stage.add_texture(stripes(2, 1), {.wrap_u = wrap, .nearest = true});
    material.base_color_texture.offset.x = 1;
    stage.add_card(-1, 1, material);
    on_every_device([&, left = expected, right = int(wrap != Wrap::mirror)](Renderer& renderer) {
      const Picture picture = stage.render(renderer);
      CHECK(picture.at(25, 9) == Approx(left));
      CHECK(picture.at(38, 9) == Approx(right));
    });
  }
}

TEST_CASE("raster: stripes that run into the distance stay sharp") {
  // Each is 4 pixels wide, while a pixel is 11.5 times as long as that. Trilinear filtering would give grey.
  Stage stage;
  stage.camera.projection = Orthographic{2};
  Material material = unlit(Vec3(1));
  material.base_color_texture = stage.add_texture(stripes(256, 16));
  stage.add_card(0, 1, material, moved({0, 0, -2}) * turned(-85, {1, 0, 0}));
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK(picture.at(33, 32) < 0.05);
    CHECK(picture.at(37, 32) > 0.95);
  });
}

TEST_CASE("raster: a normal map turns the normal the same way with and without tangents") {
  for (const bool has_tangents : {true, false})
    for (const double mirror : {1, -1}) {
      Stage stage;
      Material material = matte();
      material.normal_texture = stage.add_texture({1, 1, {pack_rgba8<u32>(191, 159, 233, 255)}});
      Primitive& card = stage.add_card(-1, 2, material, glm::scale(DMat4(1), {mirror, 1, 1}));
      if (has_tangents) {
        card.first_tangent = 0;
        stage.scene.tangents.assign(4, {1, 0, 0, 1});
      }
      const DVec3 expected = glm::normalize(DVec3(127 * mirror, 63, 211));
      on_every_device([&](Renderer& renderer) {
        CHECK(glm::length(stage.render(renderer, Pass::normal).rgb(9, 9) - expected) < 1e-4);
      });
    }
}

TEST_CASE("raster: lines have their width at any angle, and may pass behind the eye") {
  for (const double degrees : {0, 20, 45, 70, 90, 160}) {
    Stage stage;
    stage.add({{-0.75f, 0, -1}, {0.75f, 0, -1}}, {}, matte(), turned(degrees, {0, 0, 1}), Topology::lines);
    stage.request.line_width = 3;
    stage.request.samples = 16;
    on_every_device([&](Renderer& renderer) {
      CHECK(stage.render(renderer).mean(3) * 64 * 64 == Approx(48 * 3).epsilon(0.03));
    });
  }
  Stage stage;
  stage.add({{0, -1, 50}, {0, -1, -8}}, {}, matte(), DMat4(1), Topology::lines);
  stage.request.width = 65;
  on_every_device([&](Renderer& renderer) {
    const Picture depth = stage.render(renderer, Pass::depth);
    CHECK(depth.count(0) == 65 * 64 - 28);
    CHECK(depth.at(32, 60) == Approx(32 / 28.5));
  });
}

TEST_CASE("raster: the wireframe has its width, and leaves the rest alone") {
  Stage stage;
  stage.add_card(-1, 2, unlit(Vec3(1)));
  stage.request.wireframe_width = 2;
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK((1 - picture.mean()) * 64 * 64 == Approx(2 * 64 * std::sqrt(2)).epsilon(0.1));
    CHECK(picture.at(31, 32) == Approx(0));
    CHECK(picture.at(10, 10) == 1);
  });
}

TEST_CASE("raster: the bytes depend neither on the threads nor on the run") {
  Stage stage;
  stage.add_sphere({.roughness = 0.4f}, moved({0, 0, -2}));
  stage.add_sphere(unlit({0, 0, 1}, 0.3f), moved({1, 0, -2}));
  std::mt19937 random(5);
  const auto within = [&](float half) { return half * (float(random() % 2001) / 1000 - 1); };
  std::vector<Vec3> sparks;
  for (int i = 0; i < 100000; ++i) {
    const Vec3 corner(within(1), within(1), 2);
    sparks.insert(sparks.end(),
                  {corner, corner + Vec3(0, 0.005f + within(0.004f), 0), corner + Vec3(0.005f, 0, 0)});
  }
  stage.add(sparks, {}, glowing(Vec3(30)));
  for (int copy = 0; copy < 2; ++copy) stage.add_card(-0.5f, 0.1f);
  stage.request.shadows = false;
  stage.add_sun({1, -1, -1});
  stage.scene.environment = Environment::studio();
  stage.request.samples = 5;
  Renderer alone(query_cpu(), 1);
  const std::vector passes = {Pass::color, Pass::id};
  CHECK(stage.render(alone, passes) == stage.render(renderers()[0], passes));
  for (Renderer& other : std::span(renderers()).subspan(1))
    CHECK(stage.render(other, passes) == stage.render(other, passes));
}

}  // namespace twinlight::test
