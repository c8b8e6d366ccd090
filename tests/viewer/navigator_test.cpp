#include "viewer/navigator.h"

#include "io/scratch.h"
#include "render/shot.h"
#include "scene/transform.h"

namespace twinlight::test {
namespace {

using viewer::Navigator;

constexpr Size kSize = {200, 100};
constexpr DVec3 kUp = {0, 1, 0};

// At 90 degrees, a point at depth d moves 50 / d pixels for each unit.
Navigator looking(DVec3 eye, Projection projection = Perspective{90}) {
  Camera camera = {.projection = projection};
  camera.to_world = look_at(eye, DVec3(0));
  camera.target = DVec3(0);
  return {{camera, kSize}, {DVec3(-1), DVec3(1)}, kUp};
}

DVec3 eye_of(const Navigator& navigator) { return navigator.view().camera.to_world[3]; }

DVec2 place_of(DVec3 point, const Navigator& navigator) {
  const Camera& camera = navigator.view().camera;
  const DVec3 own = glm::inverse(camera.to_world) * DVec4(point, 1);
  const auto* flat = std::get_if<Orthographic>(&camera.projection);
  return DVec2(100, 50) + DVec2(own.x, -own.y) * (flat ? 100 / flat->height : 50 / -own.z);
}

}  // namespace

TEST_CASE("half the picture's height is a quarter turn, and the scene follows the pointer") {
  Navigator navigator = looking({0, 0, 5});
  navigator.orbit({50, 0});
  CHECK(is_near(eye_of(navigator), {-5, 0, 0}));
  navigator.orbit({0, 25});
  CHECK(is_near(eye_of(navigator), DVec3(-5, 5, 0) / std::sqrt(2.0)));
  navigator.orbit({0, 900});
  CHECK(is_near(eye_of(navigator), {0, 5, 0}));
}

TEST_CASE("any orbit keeps the distance and the horizon, also from straight above") {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> step(-80, 80);
  for (const DVec3 start : {DVec3(0, 3, 0), DVec3(0, -3, 0), DVec3(1, 2, 2)}) {
    Navigator navigator = looking(start);
    for (int i = 0; i < 5000; ++i) navigator.orbit({step(random), step(random)});
    const DMat4 to_world = navigator.view().camera.to_world;
    CHECK(is_near(eye_of(navigator), DVec3(to_world[2]) * 3.0));
    CHECK(std::abs(to_world[0].y) < 1e-6);
    CHECK(to_world[1].y > -1e-6);
  }
}

TEST_CASE("what is under the pointer stays there in a pan and a zoom") {
  for (const Projection projection : {Projection(Perspective{90}), Projection(Orthographic{10})}) {
    Navigator navigator = looking({0, 0, 5}, projection);
    const DVec3 point(3, 1, 0);
    REQUIRE(is_near(place_of(point, navigator), {130, 40}));
    navigator.pan({-10, 5});
    CHECK(is_near(place_of(point, navigator), {120, 45}));
    navigator.zoom(0.5, {120, 45});
    CHECK(is_near(place_of(point, navigator), {120, 45}));
    CHECK(is_near(place_of(point + DVec3(1, 0, 0), navigator), {140, 45}));
  }
}

TEST_CASE("no zoom reaches the pivot") {
  Navigator navigator = looking({0, 0, 5});
  for (int i = 0; i < 2000; ++i) navigator.zoom(0.5, {130, 40});
  CHECK(navigator.depth() > 0);
  navigator.orbit({50, 0});
  CHECK(is_near(DVec3(navigator.view().camera.to_world[2]), {-1, 0, 0}));
}

TEST_CASE("a new pivot keeps the view, and then keeps its place in an orbit") {
  Navigator navigator = looking({0, 0, 5});
  navigator.set_pivot({2, 1, 1});
  CHECK(is_near(eye_of(navigator), {0, 0, 5}));
  navigator.orbit({31, 17});
  CHECK(is_near(place_of({2, 1, 1}, navigator), {125, 37.5}));
}

TEST_CASE("flying goes where the camera looks") {
  Navigator navigator = looking({0, 0, 5});
  navigator.look({100, 0});
  navigator.fly({0, 0, -2});
  CHECK(is_near(eye_of(navigator), {2, 0, 5}));
}

TEST_CASE("the pivot's plane keeps its size without perspective") {
  Navigator navigator = looking({0, 0, 5});
  navigator.toggle_orthographic();
  CHECK(is_near(place_of({3, 1, -7}, navigator), {130, 40}));
  navigator.toggle_orthographic();
  CHECK(is_near(place_of({3, 1, -5}, navigator), {115, 45}));
}

TEST_CASE("a copied camera gives the same view in a scene file") {
  const Scratch scratch;
  Navigator turned = looking({1, 2, 3}), above = turned, flat = turned, far_off = turned;
  turned.orbit({12, 7});
  turned.pan({30, 4});
  above.look_from({0, 1, 0});
  above.orbit({20, 0});
  flat.toggle_orthographic();
  far_off.fly({4e6, 1e7, 0});
  for (const Navigator& navigator : {turned, above, flat, far_off}) {
    const Camera& camera = navigator.view().camera;
    const std::string text = "version = 1\n" + viewer::camera_table(camera, navigator.depth(), kUp);
    CAPTURE(text);
    const Camera read = load_shot(scratch.write("a.toml", text), {}, [](const std::string&) {}).camera;
    for (int column = 0; column < 4; ++column)
      CHECK(is_near(read.to_world[column], camera.to_world[column], 1e-4));
    CHECK(intrinsics_of(read.projection, 200, 100).fy ==
          doctest::Approx(intrinsics_of(camera.projection, 200, 100).fy));
  }
}

}  // namespace twinlight::test
