// Labels, depth and cameras, which hold in every mode.
#include "io/load_scene.h"
#include "render/stage.h"
#include "support/data.h"

namespace twinlight::test {
namespace {

using doctest::Approx;

bool is_near(DVec3 a, DVec3 b, double tolerance = 1e-5) { return glm::length(a - b) <= tolerance; }

}  // namespace

TEST_CASE("every pass has its closed form on a tilted card") {
  Stage tilted;
  tilted.add_card(9, 1);
  tilted.add_card(0, 1, matte({0.2f, 0.4f, 0.6f}), moved({0, 0, -2}) * turned(30, {0, 1, 0}));
  tilted.camera.to_world = turned(90, {0, 0, 1});
  tilted.request.samples = 4;
  in_every_mode(tilted, [](const Stage& stage, Renderer& renderer) {
    const auto p =
        stage.render(renderer, {Pass::depth, Pass::distance, Pass::position, Pass::normal,
                                Pass::normal_camera, Pass::albedo, Pass::id, Pass::material, Pass::triangle});
    const DVec3 ray(-(31.5 - 28) / 32, (36 - 31.5) / 32, -1), normal(0.5, 0, std::sqrt(0.75));
    const double depth = -2 * normal.z / glm::dot(normal, ray);
    CHECK(p[0].at(36, 28) == Approx(depth).epsilon(1e-6));
    CHECK(p[1].at(36, 28) == Approx(depth * glm::length(ray)).epsilon(1e-6));
    CHECK(is_near(p[2].rgb(36, 28), ray * depth));
    CHECK(is_near(p[3].rgb(36, 28), normal));
    CHECK(is_near(p[4].rgb(36, 28), {0, -normal.x, normal.z}));
    CHECK(is_near(p[5].rgb(36, 28), {0.2, 0.4, 0.6}));
    for (const int label : {6, 7, 8}) CHECK(p[label].at(36, 28) == 2);
    for (const Picture& picture : p) CHECK(picture.at(0, 0) == 0);
  });
}

TEST_CASE("depth is fine both near and far") {
  Stage cards;
  cards.add_card(-1000, 2000);
  cards.add_card(-999.99f, 500);
  cards.add_card(-0.01f, 0.001f);
  in_every_mode(cards, [](const Stage& stage, Renderer& renderer) {
    const auto p = stage.render(renderer, {Pass::id, Pass::depth});
    for (const auto& [pixel, id, depth] : {std::tuple{0, 1, 1000.0}, {20, 2, 999.99}, {32, 3, 0.01}}) {
      CHECK(p[0].at(pixel, pixel) == id);
      CHECK(std::abs(p[1].at(pixel, pixel) / depth - 1) < 2e-6);
    }
  });
}

TEST_CASE("orthographic and calibrated cameras put a corner where it belongs") {
  Stage card;
  card.add_card(-2, 1);
  card.camera.projection = Orthographic{4};
  in_every_mode(card, [](const Stage& stage, Renderer& renderer) {
    CHECK(stage.render(renderer, Pass::depth).count(2) == 32 * 32);
  });
  // The card spans 20.25 - 10 to 20.25 + 10 across, and 40.75 - 15 to 40.75 + 15 down.
  card.camera.projection = Intrinsics{20, 30, 20.25, 40.75};
  in_every_mode(card, [](const Stage& stage, Renderer& renderer) {
    const Picture id = stage.render(renderer, Pass::id);
    CHECK(id.count(1) == 20 * 30);
    CHECK(id.at(11, 26) + id.at(30, 55) == 2);
  });
}

TEST_CASE("a one-sided material hides its back, also when it is mirrored") {
  Material both = matte();
  both.double_sided = true;
  const auto seen = [](const Material& material, const DMat4& turn, bool two_sided, double expected) {
    Stage card;
    card.add_card(0, 1, material, moved({0, 0, -2}) * turn);
    card.request.two_sided = two_sided;
    in_every_mode(card, [&](const Stage& stage, Renderer& renderer) {
      CHECK(stage.render(renderer, Pass::normal).at(30, 30, 2) == Approx(expected));
    });
  };
  const DMat4 away = turned(180, {0, 1, 0});
  seen(matte(), away, false, 0);
  seen(matte(), away, true, 1);
  seen(both, away, false, 1);
  seen(matte(), glm::scale(DMat4(1), {-1, 1, 1}), false, 1);
  seen(matte(), glm::scale(DMat4(1), {1, 1, -1}), false, 0);
  seen(matte(), glm::scale(DMat4(1), {1, 1, 0}), false, 1);
}

TEST_CASE("instances have ids of their own, and equal depths go to the first") {
  Stage row;
  row.add_card(-1, 1.0f / 64);
  row.scene.objects.clear();
  for (int copy = 0; copy < 2; ++copy)
    for (int i = 0; i < 64; ++i) row.scene.objects.push_back({"", 0, moved({(i - 31.5) / 32, 1.0 / 64, 0})});
  in_every_mode(row, [](const Stage& stage, Renderer& renderer) {
    const Picture id = stage.render(renderer, Pass::id);
    for (int x = 0; x < 64; ++x) CHECK(id.at(x, 31) == x + 1);
  });
}

TEST_CASE("a cut-out writes no depth") {
  Stage cards;
  Material masked = unlit({1, 0, 0});
  masked.alpha_mode = AlphaMode::mask;
  masked.base_color_texture = cards.add_texture({2, 1, {0x00ffffff, 0xffffffff}}, {.wrap_u = Wrap::clamp});
  cards.add_card(-1, 1, masked);
  cards.add_card(-3, 9, unlit({0, 1, 0}));
  in_every_mode(cards, [](const Stage& stage, Renderer& renderer) {
    const auto p = stage.render(renderer, {Pass::depth, Pass::color});
    CHECK(p[0].count(1) == 32 * 64);
    CHECK(p[0].at(31, 5) == 3);
    CHECK(p[1].rgb(31, 5) == DVec3(0, 1, 0));
    CHECK(is_near(p[1].rgb(32, 5), {1, 0, 0}));
  });
}

TEST_CASE("points and lines have their size in pixels, and hide and are hidden like all else") {
  Stage strokes;
  strokes.add({{0, 0, -1}, {25, 25, -50}, {-5, -5, -10}, {0, 0, 1}}, {}, matte({1, 0, 0}), DMat4(1),
              Topology::points);
  strokes.add_card(-2, 0.5f, matte(), moved({-1, -1, 0}));
  strokes.add({{-0.75f, -0.5f, -1}, {0.75f, -0.5f, -1}}, {}, unlit({0, 1, 0}), moved({0, -0.125, 0}),
              Topology::lines);
  strokes.request.point_size = 6;
  strokes.request.line_width = 2;
  strokes.request.samples = 4;
  in_every_mode(strokes, [](const Stage& stage, Renderer& renderer) {
    const auto p = stage.render(renderer, {Pass::id, Pass::depth, Pass::color});
    CHECK(p[0].count(1) == 2 * 36);
    CHECK(p[0].count(3) == 2 * 48);
    CHECK(p[1].count(50) == 36);
    CHECK(p[2].mean(0) * 64 * 64 == Approx(2 * 36));
    CHECK(p[2].mean(1) * 64 * 64 == Approx(2 * 48));
  });
}

TEST_CASE("a line that lies on a floor keeps its width") {
  Stage floor;
  floor.add_card(0, 9, matte(), kFacingUp);
  floor.add({{-9, 0, 0}, {9, 0, 0}}, {}, matte(), DMat4(1), Topology::lines);
  floor.camera = {"", look_at({0, 1, 3}, {0, 0, 0}), Perspective{40}};
  floor.request.line_width = 4;
  in_every_mode(floor, [](const Stage& stage, Renderer& renderer) {
    CHECK(stage.render(renderer, Pass::id).count(2) == 4 * 64);
  });
}

TEST_CASE("looking straight down gives a level floor") {
  Stage floor;
  floor.add_card(0, 9, matte(), kFacingUp);
  floor.camera.to_world = look_at({0, 3, 0}, {0, 0, 0});
  in_every_mode(floor, [](const Stage& stage, Renderer& renderer) {
    CHECK(stage.render(renderer, Pass::depth).count(3) == 64 * 64);
  });
}

TEST_CASE("a scene far from the origin keeps its detail") {
  Stage far;
  const DMat4 there = moved({1e7, 2e7, -3e7});
  far.add_card(-1.001f, 0.5f, matte(), there);
  far.camera.to_world = there;
  in_every_mode(far, [](const Stage& stage, Renderer& renderer) {
    CHECK(stage.render(renderer, Pass::depth).at(30, 30) == Approx(1.001).epsilon(1e-6));
  });
}

TEST_CASE("an empty scene shows its background") {
  Stage empty;
  empty.request.background = {BackgroundKind::color, {0.25f, 0.5f, 1}};
  in_every_mode(empty, [](const Stage& stage, Renderer& renderer) {
    const auto p = stage.render(renderer, {Pass::color, Pass::id});
    CHECK(p[0].count(0.5, 1) == 64 * 64);
    CHECK(p[1].count(0) == 64 * 64);
  });
}

TEST_CASE("many cameras in one call give the pictures that each gives alone") {
  Stage still;
  still.add_sphere(matte(), DMat4(1), 12);
  still.add_cube(unlit({1, 0, 0}, 0.5f), moved({1, 0, 0}));
  still.add({{-2, 0, 1}, {2, 1, 1}}, {}, unlit({0, 1, 0}), DMat4(1), Topology::lines);
  still.add_sun({-1, -2, -1});
  still.request = {.width = 40, .height = 24, .passes = {Pass::color, Pass::depth}, .samples = 4};
  SUBCASE("together") {}
  SUBCASE("with room for the lines of two") { still.request.limits.samples_in_flight = 2 * 128 * 128; }
  in_every_mode(still, [](const Stage& stage, Renderer& renderer) {
    std::vector<Camera> cameras;
    cameras.reserve(3);
    for (const int i : {0, 1, 2})
      cameras.push_back({"", look_at({5 * std::sin(i), i, 5 * std::cos(i)}, {0, 0, 0}),
                         i % 2 ? Projection(Orthographic{5}) : Perspective{50}});
    renderer.load(std::make_shared<Scene>(stage.scene));
    renderer.render(cameras, stage.request);
    std::vector<std::pair<Picture, Picture>> together;
    together.reserve(cameras.size());
    for (size_t i = 0; i < cameras.size(); ++i)
      together.emplace_back(renderer.download(Pass::color, i), renderer.download(Pass::depth, i));
    for (size_t i = 0; i < cameras.size(); ++i) {
      renderer.render({&cameras[i], 1}, stage.request);
      CHECK(Picture(renderer.download(Pass::color)) == together[i].first);
      CHECK(Picture(renderer.download(Pass::depth)) == together[i].second);
    }
  });
}

TEST_CASE(
    "on real models, labels and depth are bit-equal on all devices, and the modes differ only at edges" *
    needs_data()) {
  const std::tuple<const char*, DVec3, DVec3> views[] = {
      {"bench/sponza.glb", {-9, 2, -0.3}, {10, 4.5, -0.3}},
      {"bench/dragon.glb", {-0.006, 0.15, 0.2}, {-0.006, 0.122, 0}},
      {"bench/staircase.glb", {0, 1.5, 4.8}, {0, 1.6, 3.8}},
      {"gltf/NegativeScaleTest.glb", {3, 2, 12}, {0, 0, 0}}};
  for (const auto& [file, eye, target] : views) {
    INFO(std::string(file));
    Stage stage;
    stage.scene = load_scene(data_file(file), [](const std::string&) {});
    stage.camera = {"", look_at(eye, target), Perspective{60}};
    stage.request.width = 960;
    stage.request.height = 540;
    const std::vector<Pass> passes = {Pass::id, Pass::triangle, Pass::depth};
    const std::vector<Picture> raster = stage.render(renderers()[0], passes);
    for (Renderer& other : std::span(renderers()).subspan(1)) CHECK(stage.render(other, passes) == raster);

    stage.request.mode = Mode::path;
    const std::vector<Picture> path = stage.render(renderers().back(), passes);
    size_t other_triangle = 0, other_depth = 0;
    for (size_t i = 0; i < path[0].values.size(); ++i) {
      const bool same = path[0].values[i] == raster[0].values[i] && path[1].values[i] == raster[1].values[i];
      other_triangle += !same;
      other_depth += same && path[2].values[i] != raster[2].values[i];
    }
    // Corners snap by up to 1/512 of a pixel, so about that share of each edge's pixels changes sides.
    CHECK(other_triangle < path[0].values.size() / 200);
    CHECK(other_depth == 0);
  }
}

}  // namespace twinlight::test
