// Instances and moves may change what is built, but never the picture.
#include "core/error.h"
#include "render/stage.h"

namespace twinlight::test {
namespace {

DMat4 scaled(DVec3 factors) { return glm::scale(DMat4(1), factors); }

DMat4 sheared() {
  DMat4 map(1);
  map[1].x = 0.7;
  return map;
}

enum Part : u8 { kFloor, kLamp, kBall, kMirroredBall, kShearedBall, kFlatBall, kHiddenBall, kCube };

// A floor and a lamp that stand alone, balls in every kind of place, and two cubes.
Stage garden(Mode mode) {
  Stage stage(mode);
  stage.request.width = stage.request.height = 40;
  stage.request.samples = 4;
  stage.request.bounces = 2;
  stage.add_card(0, 9, matte(), moved({0, -1.5, -4}) * kFacingUp);
  stage.add_card(0, 0.5f, glowing(Vec3(9)), moved({1, 2.5, -3}) * kFacingDown);
  stage.add_sphere(matte({0.8f, 0.4f, 0.2f}), moved({-2, 0, -4}) * turned(30, {1, 2, 3}), 10);
  for (const DMat4& place :
       {moved({0, 0, -5}) * scaled({-1, 1, 0.5}), moved({2, 0, -4}) * sheared(),
        moved({0, 2, -4}) * turned(20, {1, 1, 0}) * scaled({1, 1, 0}), scaled({0, 0, 0})})
    stage.scene.objects.push_back({"", kBall, place});
  stage.add_cube(matte(), moved({-1, -1, -2.5}) * scaled(DVec3(0.3)));
  stage.scene.objects.push_back(
      {"", stage.scene.objects.back().mesh, moved({1, -1, -2.5}) * scaled(DVec3(-0.3))});
  stage.add_sun({-1, -2, -1});
  stage.scene.lights.push_back(point_light({-1, 2, -2}, 4));
  return stage;
}

const std::vector<Pass> kPasses = {Pass::color, Pass::id, Pass::depth};

// Of the scene that is loaded.
std::vector<Picture> render_again(Renderer& renderer, const Stage& stage) {
  FrameRequest request = stage.request;
  request.passes = {Pass::color, Pass::id, Pass::depth};
  renderer.render({&stage.camera, 1}, request);
  std::vector<Picture> pictures;
  for (const Pass pass : kPasses) pictures.emplace_back(renderer.download(pass));
  return pictures;
}

}  // namespace

void move_objects(Renderer& renderer, Scene& scene, const std::vector<ObjectMove>& moves) {
  for (const ObjectMove& move : moves) scene.objects[move.object].to_world = move.to_world;
  renderer.update(std::make_shared<Scene>(scene), {.moves = moves});
}

TEST_CASE("two levels give the picture of one, to the bit") {
  Stage stage = garden(Mode::path);
  on_every_device([&](Renderer& renderer) {
    stage.request.limits = {};
    const std::vector<Picture> flat = stage.render(renderer, kPasses);
    for (const u32 object : {kBall, kMirroredBall, kShearedBall, kFlatBall, kCube})
      CHECK(flat[1].count(object + 1) > 4);
    // With 400 the cubes stay flattened.
    for (const u32 copies : {0, 400}) {
      stage.request.limits.copied_triangles = copies;
      CHECK(stage.render(renderer, kPasses) == flat);
    }
  });
}

TEST_CASE("instances have neither acne nor leaks, at any scale") {
  // The meshes lie far from their own origins, so that placing them rounds badly.
  const auto displace = [](Stage& stage, const DMat4& place) {
    const Vec3 offset(300, -200, 100);
    for (Vec3& position : stage.scene.positions) position += offset;
    stage.scene.objects[0].to_world = place * moved(-DVec3(offset));
    stage.scene.objects.push_back({"", 0, place * moved(DVec3(30, 0, 0) - DVec3(offset))});
    stage.request.limits.copied_triangles = 0;
    stage.request.width = stage.request.height = 24;
    stage.request.samples = 4;
    stage.request.bounces = 1;
  };
  for (const double scale : {1e-3, 1.0, 1e4}) {
    CAPTURE(scale);
    Stage lit(Mode::path), shut(Mode::path);
    lit.add_card(0, 4);
    lit.add_sun();
    displace(lit, scaled(DVec3(scale)) * moved({0, 0, -1}) * turned(30, {1, 0, 0}) * sheared() *
                      scaled({-1, 1, 1}));
    lit.camera.projection = Perspective{40};
    shut.add_sphere(matte(), DMat4(1), 8);
    shut.add_sun();
    shut.request.two_sided = true;
    displace(shut, scaled(DVec3(scale)) * turned(50, {1, 2, 3}) * sheared());
    on_every_device([&](Renderer& renderer) {
      const Picture card = lit.render(renderer);
      CHECK(card.least() == doctest::Approx(0.433).epsilon(0.002));
      const Picture inside = shut.render(renderer);
      CHECK(inside.most() == 0);
      CHECK(inside.least(3) == 1);
    });
  }
}

TEST_CASE("after each move, the picture is that of a scene loaded so") {
  const std::vector<std::vector<ObjectMove>> steps = {
      {{kBall, moved({-1, 1, -3})}},
      {{kLamp, moved({-2, 2, -3}) * kFacingDown}, {kCube, moved({0, -1, -3}) * scaled(DVec3(-0.4))}},
      {{kBall, moved({-1, 1, -3}) * scaled({1, 0, 1})},
       {kHiddenBall, moved({1, 0, -2}) * scaled(DVec3(0.4))}},
      {{kFlatBall, moved({20, 9, -40}) * scaled(DVec3(9))}, {kShearedBall, scaled({0, 0, 0})}},
      {{kMirroredBall, moved({9, 9, 9})},
       {kFloor, moved({0, -2, -4}) * kFacingUp},
       {kMirroredBall, moved({0, 0, -4})}}};
  for (const auto& [mode, copies] : {std::pair{Mode::raster, kNone}, {Mode::path, kNone}, {Mode::path, 0u}}) {
    Stage stage = garden(mode);
    stage.request.limits.copied_triangles = copies;
    on_every_device([&](Renderer& renderer) {
      std::vector<std::vector<Picture>> pictures = {stage.render(renderer, kPasses)};
      Scene scene = stage.scene;
      for (const std::vector<ObjectMove>& moves : steps) {
        move_objects(renderer, scene, moves);
        pictures.push_back(render_again(renderer, stage));
      }
      Stage loaded_so = stage;
      for (size_t step = 0; step < steps.size(); ++step) {
        CAPTURE(step);
        for (const ObjectMove& move : steps[step])
          loaded_so.scene.objects[move.object].to_world = move.to_world;
        CHECK(pictures[step + 1] != pictures[step]);
        CHECK(pictures[step + 1] == loaded_so.render(renderer, kPasses));
      }
    });
  }
}

TEST_CASE("moving the first of many coincident objects uncovers the second") {
  Stage stage(Mode::path);
  stage.add_card(-1, 2);
  stage.scene.objects.resize(100, stage.scene.objects[0]);
  on_every_device([&](Renderer& renderer) {
    CHECK(stage.render(renderer, Pass::id).most() == 1);
    Scene scene = stage.scene;
    move_objects(renderer, scene, {{0, moved({0, 0, -1})}});
    CHECK(render_again(renderer, stage)[1].count(2) == 64 * 64);
  });
}

TEST_CASE("a billion instanced triangles take little memory, and their last ids are right") {
  constexpr int kSide = 157;
  Stage stage(Mode::path);
  stage.request.width = stage.request.height = 16;
  const u64 triangles = u64(stage.add_sphere(matte(), moved({0, 0, -9}), 101).element_count) * kSide * kSide;
  REQUIRE(triangles > 1'000'000'000);
  for (int i = 1; i < kSide * kSide; ++i) {
    const int column = i % kSide, row = i / kSide;
    stage.scene.objects.push_back({"", 0, moved({3 * column, 3 * row, -9}) * turned(i, {1, 2, 3})});
  }
  stage.camera.to_world = moved({3 * (kSide - 1), 3 * (kSide - 1), -7});
  for (const Renderer& shared : renderers()) {
    Renderer renderer(shared.device());  // whose peak is this scene's
    const std::vector<Picture> pictures = stage.render(renderer, {Pass::id, Pass::depth});
    CHECK(pictures[0].at(8, 8) == kSide * kSide);
    CHECK(pictures[1].at(8, 8) == doctest::Approx(1).epsilon(0.01));
    CHECK(renderer.render({&stage.camera, 1}, stage.request).peak_bytes < 64'000'000);
  }
}

}  // namespace twinlight::test
