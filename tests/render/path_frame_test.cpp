// What the path tracer's camera sees, and how a frame's work is divided.
#include <algorithm>
#include <random>

#include "render/stage.h"

namespace twinlight::test {
namespace {

// Everything that takes a random number or breaks a tie.
Stage busy_stage(u32 glowing_triangles = 300) {
  Stage stage(Mode::path);
  stage.request.width = 37;
  stage.request.height = 22;
  stage.request.samples = 8;
  stage.add_card(-1, 2);
  stage.add_card(-0.5f, 0.1f);
  stage.add_card(-0.5f, 0.1f);
  stage.add_card(-0.7f, 0.3f, unlit({1, 0, 0}, 0.5f), moved({0.5, 0, 0}));
  stage.add_sphere({.roughness = 0.4f}, moved({-1.5, 0, -1.5}), 8);
  std::mt19937 random(1);
  const auto within = [&](float half) { return half * (float(random() % 2001) / 1000 - 1); };
  std::vector<Vec3> corners;
  for (u32 i = 0; i < glowing_triangles; ++i) {
    const Vec3 corner(within(1), within(1), 1 + within(0.5f));
    const float size = within(2 / sqrtf(float(glowing_triangles)));
    corners.insert(corners.end(), {corner, corner + Vec3(0, size, 0), corner + Vec3(size, 0, 0)});
  }
  stage.add(corners, {}, glowing(Vec3(3)));
  stage.add_sun({1, 1, -1});
  stage.scene.environment = Environment::studio();
  return stage;
}

const std::vector<Pass> kSomePasses = {Pass::color, Pass::albedo, Pass::id, Pass::depth};

double rms_difference(const Picture& a, const Picture& b) {
  double sum = 0;
  for (size_t i = 0; i < a.values.size(); ++i) sum += std::pow(a.values[i] - b.values[i], 2);
  return std::sqrt(sum / double(a.values.size()));
}

}  // namespace

TEST_CASE("path: one sample is the pixel's centre, and more measure coverage") {
  Stage stage(Mode::path);
  stage.add_card(-1, 0.5f + 0.25f / 32, unlit({0.25f, 0.5f, 1}));  // a quarter of a pixel over the edge
  on_every_device([&](Renderer& renderer) {
    stage.request.samples = 1;
    CHECK(stage.render(renderer).count(1, 3) == 32 * 32);
    stage.request.samples = 64;
    const std::vector<Picture> pictures = stage.render(renderer, {Pass::color, Pass::albedo, Pass::id});
    CHECK(pictures[0].at(48, 30, 3) == doctest::Approx(0.25));
    CHECK(pictures[0].rgb(30, 30) == DVec3(0.25, 0.5, 1));
    CHECK(pictures[1].at(48, 30, 2) == doctest::Approx(0.25));
    CHECK(pictures[2].count(1) == 32 * 32);
  });
}

TEST_CASE("path: with nothing to hit, the background shows") {
  Stage stage(Mode::path);
  stage.add({{0, 0, 1}, {1, 0, 1}}, {}, matte(), DMat4(1), Topology::lines);
  stage.scene.environment = Environment::constant(Vec3(2));
  on_every_device([&](Renderer& renderer) {
    stage.request.background.kind = BackgroundKind::transparent;
    CHECK(stage.render(renderer).most(3) == 0);
    stage.request.background.kind = BackgroundKind::environment;
    CHECK(stage.render(renderer).count(2) == 64 * 64);
  });
}

TEST_CASE("path: depth tells near surfaces apart, and ids skip lines") {
  Stage stage(Mode::path);
  stage.add({{0, 0, -1}, {1, 0, -1}}, {}, matte(), DMat4(1), Topology::lines);
  stage.add_card(-1000, 2000);
  stage.add_card(-999.99f, 500);
  stage.add_card(-0.01f, 0.001f);
  on_every_device([&](Renderer& renderer) {
    const std::vector<Picture> pictures = stage.render(renderer, {Pass::id, Pass::depth});
    for (const auto& [at, id, depth] : {std::tuple{0, 2, 1000.0}, {20, 3, 999.99}, {32, 4, 0.01}}) {
      CHECK(pictures[0].at(at, at) == id);
      CHECK(std::abs(pictures[1].at(at, at) / depth - 1) < 2e-6);
    }
  });
}

TEST_CASE("path: the back of a one-sided surface is hidden from the camera, but casts a shadow") {
  for (const DMat4& facing_away : {turned(180, {0, 1, 0}), glm::scale(DMat4(1), {1, 1, -1})}) {
    Stage stage(Mode::path);
    stage.add_card(-2, 4);
    stage.add_card(1, 0.5f, matte(), facing_away);
    stage.add_sun();
    stage.request.bounces = 0;
    on_every_device([&](Renderer& renderer) {
      for (const bool two_sided : {false, true}) {
        stage.request.two_sided = two_sided;
        const std::vector<Picture> pictures = stage.render(renderer, {Pass::color, Pass::id});
        CHECK(pictures[0].at(32, 32) == doctest::Approx(two_sided ? 0.5 : 0));
        CHECK(pictures[1].at(32, 32) == (two_sided ? 2 : 1));
      }
    });
  }
}

TEST_CASE("path: a mask cuts both the view and the shadow") {
  Stage stage(Mode::path);
  Material half = matte();
  half.alpha_mode = AlphaMode::mask;
  half.base_color_texture = stage.add_texture({2, 1, {0xffffffff, 0x00ffffff}}, {.nearest = true});
  stage.add_card(-1, 1, half);
  stage.add_card(1, 2, half, turned(90, {0, 0, 1}));
  stage.add_sun();
  on_every_device([&](Renderer& renderer) {
    stage.request.bounces = 0;
    const std::vector<Picture> pictures = stage.render(renderer, {Pass::color, Pass::id});
    CHECK(pictures[0].mean(3) == 0.5);
    CHECK(pictures[0].mean() == doctest::Approx(0.125));
    CHECK(pictures[1].count(1) == 32 * 64);
  });
}

TEST_CASE("path: blended sheets let their share through") {
  Stage stage(Mode::path);
  stage.request = {.mode = Mode::path, .width = 16, .height = 16, .samples = 256};
  stage.add_card(-2, 4, unlit({0, 0, 1}, 0.5f));
  stage.add_card(-1, 4, unlit({1, 0, 0}, 0.25f));
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK(picture.at(3, 5) == doctest::Approx(0.25));  // exact, by stratification
    CHECK(picture.mean(2) == doctest::Approx(0.375).epsilon(0.003));
    CHECK(picture.mean(3) == doctest::Approx(0.625).epsilon(0.003));
  });
}

TEST_CASE("path: a distant texture is filtered") {
  Stage stage(Mode::path);
  Image checks = {1024, 1024, std::vector<u32>(size_t(1024) * 1024)};
  for (u32 i = 0; i < checks.texels.size(); ++i)
    checks.texels[i] = (i ^ i >> 10) & 1 ? 0xffffffff : 0xff000000;
  Material material = unlit(Vec3(1));
  material.base_color_texture = stage.add_texture(checks);
  stage.add_card(-1, 1.37f, material);
  on_every_device([&](Renderer& renderer) {
    const Picture picture = stage.render(renderer);
    CHECK(picture.least() > 0.49);
    CHECK(picture.most() < 0.51);
  });
}

TEST_CASE("path: runs, thread counts and wave sizes give the same bytes") {
  Stage stage = busy_stage(20000);
  on_every_device([&](Renderer& renderer) {
    stage.request.limits = {};
    const std::vector<Picture> first = stage.render(renderer, kSomePasses);
    CHECK(first[2].count(2) > 0);
    CHECK(first[2].count(3) == 0);  // the first of two equal objects wins
    Renderer one_thread(renderer.device(), 1);
    CHECK(stage.render(one_thread, kSomePasses) == first);
    for (const u32 paths : {5, 100}) {
      stage.request.limits.paths_in_flight = paths;
      CHECK(stage.render(renderer, kSomePasses) == first);
    }
  });
}

TEST_CASE("path: a view is the same among others as alone") {
  Stage stage = busy_stage();
  stage.request.limits.paths_in_flight = 2000;
  stage.request.passes = {Pass::color, Pass::depth};
  on_every_device([&](Renderer& renderer) {
    const std::vector<Picture> alone = stage.render(renderer, {Pass::color, Pass::depth});
    const Camera other = {"", moved({0.3, 0, 0}), Orthographic{}};
    renderer.render(std::vector{other, other, stage.camera}, stage.request);
    CHECK(Picture(renderer.download(Pass::color, 2)) == alone[0]);
    CHECK(Picture(renderer.download(Pass::depth, 2)) == alone[1]);
    CHECK(Picture(renderer.download(Pass::color, 1)) != alone[0]);
  });
}

TEST_CASE("path: devices differ by far less than seeds do") {
  Stage stage = busy_stage();
  const std::vector<Picture> expected = stage.render(renderers()[0], kSomePasses);
  on_every_device([&](Renderer& renderer) {
    stage.request.seed = 0;
    const std::vector<Picture> own = stage.render(renderer, kSomePasses);
    stage.request.seed = 1;
    CHECK(rms_difference(own[0], expected[0]) < 0.25 * rms_difference(stage.render(renderer), expected[0]));
    CHECK(own[2] == expected[2]);
    CHECK(own[3] == expected[3]);
  });
}

TEST_CASE("path: a time limit ends the frame after whole samples") {
  Stage stage = busy_stage();
  stage.request.passes = {Pass::color};
  on_every_device([&](Renderer& renderer) {
    const Picture unlimited = stage.render(renderer);
    FrameRequest request = stage.request;
    request.time_limit_seconds = 1e6;
    CHECK(renderer.render({&stage.camera, 1}, request).samples == 8);
    CHECK(Picture(renderer.download(Pass::color)) == unlimited);
    request.time_limit_seconds = 1e-9;
    CHECK(renderer.render({&stage.camera, 1}, request).samples == 1);
    CHECK(Picture(renderer.download(Pass::color)).least(3) == 1);
  });
}

TEST_CASE("path: rays are counted, and progress rises to one") {
  Stage stage(Mode::path);
  stage.add_card(-1, 2);
  stage.add_sun();
  stage.request = {
      .mode = Mode::path, .width = 64, .height = 64, .passes = {Pass::color, Pass::id}, .samples = 3};
  stage.request.limits.paths_in_flight = 1000;
  on_every_device([&](Renderer& renderer) {
    std::vector<double> shares;
    renderer.load(std::make_shared<Scene>(stage.scene));
    const FrameStatistics statistics = renderer.render({&stage.camera, 1}, stage.request, [&](double share) {
      shares.push_back(share);
      return true;
    });
    CHECK(statistics.rays == 64 * 64 * (3 * 3 + 1));  // camera, shadow and bounce; and the centre
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);
  });
}

}  // namespace twinlight::test
