#include <doctest/doctest.h>

#include <random>

#include "core/error.h"
#include "render/camera_choice.h"
#include "scene/inspect.h"
#include "settings/inputs.h"

namespace twinlight::test {
namespace {

SizedCamera camera_for(const Scene& scene, OptionList options) {
  return choose_camera(scene.cameras, scene, settings_of(options).camera);
}

// x and y run from -1 to 1 across the picture, and z is the depth.
DVec3 project(const SizedCamera& view, DVec3 point) {
  const DMat4& to_world = view.camera.to_world;
  const DVec3 local = glm::transpose(DMat3(to_world)) * (point - DVec3(to_world[3]));
  const Intrinsics lens = intrinsics_of(view.camera.projection, view.size.width, view.size.height);
  const double divisor = std::holds_alternative<Orthographic>(view.camera.projection) ? 1 : -local.z;
  const DVec2 pixel(lens.cx + lens.fx * local.x / divisor, lens.cy - lens.fy * local.y / divisor);
  return {(pixel + 0.5) / DVec2(view.size.width, view.size.height) * 2.0 - 1.0, -local.z};
}

Bounds picture_bounds(const SizedCamera& view, const Scene& scene) {
  Bounds bounds;
  for (const Vec3& position : scene.positions)
    bounds.add(project(view, scene.objects[0].to_world * DVec4(position, 1)));
  return bounds;
}

double reach_of(const Bounds& bounds) {
  return std::max({-bounds.low.x, -bounds.low.y, bounds.high.x, bounds.high.y});
}

Scene random_cloud(std::mt19937& random, Vec3 shape, double scale) {
  std::uniform_real_distribution<float> coordinate(-1, 1);
  std::vector<Vec3> points(200);
  for (Vec3& point : points) point = shape * Vec3{coordinate(random), coordinate(random), coordinate(random)};
  DMat4 to_world(scale);
  to_world[3] = DVec4(DVec3(300, -70, 20) * scale, 1);
  return scene_of(points, Topology::points, to_world);
}

Scene with_two_cameras() {
  Scene scene = one_triangle();
  scene.cameras = {{"front", look_at({0, 0, 9}, {0, 0, 0}), Perspective{25}, 0.5625},
                   {"top", look_at({0, 9, 0}, {0, 0, 0}), Orthographic{3}}};
  return scene;
}

}  // namespace

TEST_CASE("the default view shows any model whole, large and centred") {
  std::mt19937 random(1);
  const OptionList lenses = {{"fov-y", "40"}, {"fov-y", "2"}, {"intrinsics", "900,700,20,250"}};
  for (const Vec3 shape : {Vec3(1), Vec3(1, 0, 1), Vec3(1, 1, 0), Vec3(0, 1, 0), Vec3(9, 1, 1)})
    for (const double scale : {1e-9, 1.0, 1e9})
      for (const char* size : {"640x360", "200x600"})
        for (const auto& lens : lenses) {
          const Scene scene = random_cloud(random, shape, scale);
          const Bounds seen = picture_bounds(camera_for(scene, {lens, {"size", size}}), scene);
          CHECK(seen.low.z > 0);
          CHECK(reach_of(seen) == doctest::Approx(0.88));
          CHECK(glm::length(DVec2(seen.center())) < 0.03);
        }
}

TEST_CASE("a very wide or orthographic view stays outside the model") {
  std::mt19937 random(2);
  const Scene scene = random_cloud(random, Vec3(1), 1);
  for (const auto& lens : OptionList{{"fov-y", "170"}, {"ortho-height", "4"}}) {
    const Bounds seen = picture_bounds(camera_for(scene, {lens}), scene);
    CHECK(seen.low.z > 0.1);
    CHECK(reach_of(seen) < 0.89);
  }
}

TEST_CASE("a single point and an empty scene get a view") {
  const DVec3 point = project(camera_for(scene_of({{5, 6, 7}}, Topology::points), {}), {5, 6, 7});
  CHECK(glm::distance(point, DVec3(0, 0, 1)) < 1e-9);
  CHECK(glm::distance(project(camera_for({}, {}), DVec3(0)), DVec3(0, 0, 1)) < 1e-9);
}

TEST_CASE("the default view is from the front, the right and above, whichever way is up") {
  const auto back = [](const char* up) {
    return DVec3(camera_for(one_triangle(), {{"up", up}}).camera.to_world[2]);
  };
  CHECK(glm::distance(back("0,1,0"), DVec3(0.538986, 0.342020, 0.769751)) < 1e-5);
  CHECK(glm::distance(back("0,0,5"), DVec3(0.538986, -0.769751, 0.342020)) < 1e-5);
  CHECK_THROWS_AS(back("0,0,0"), UsageError);
}

TEST_CASE("the length of the up vector does not matter") {
  const auto view = [](const char* up) {
    return camera_for(one_triangle(), {{"up", up}, {"eye", "0,0,5"}}).camera.to_world;
  };
  CHECK(glm::distance(view("1e-200,0,0")[1], view("1,0,0")[1]) < 1e-12);
}

TEST_CASE("an object of scale 0 is not framed") {
  Scene scene = one_triangle();
  scene.objects.push_back({.to_world = DMat4(DVec4(0), DVec4(0), DVec4(0), DVec4(900, 0, 0, 1))});
  CHECK(world_bounds(scene).high == DVec3(2, 4, 0));
  CHECK(camera_for(scene, {}).camera.to_world == camera_for(one_triangle(), {}).camera.to_world);
}

TEST_CASE("a flat, one-sided model is seen from its front") {
  Scene scene = scene_of({{0, 0, 0}, {0, 4, 0}, {2, 0, 0}}, Topology::triangles);
  const auto back = [&] { return DVec3(camera_for(scene, {}).camera.to_world[2]); };
  CHECK(glm::distance(back(), DVec3(0.538986, 0.342020, -0.769751)) < 1e-5);
  scene.objects[0].to_world[0].x = -1;  // a mirror leaves the front where it was
  CHECK(back().z < 0);
  scene.materials[0].double_sided = true;
  CHECK(back().z > 0);
}

TEST_CASE("an eye alone looks at the middle, and a target alone is framed with all else") {
  const Scene scene = one_triangle();
  CHECK(glm::distance(project(camera_for(scene, {{"eye", "4,6,0"}}), {1, 2, 0}), DVec3(0, 0, 5)) < 1e-9);
  const SizedCamera view = camera_for(scene, {{"target", "2,0,0"}});
  CHECK(glm::length(DVec2(project(view, {2, 0, 0}))) < 1e-9);
  CHECK(reach_of(picture_bounds(view, scene)) == doctest::Approx(0.88));
}

TEST_CASE("the input's cameras are chosen by order, name or number, and keep their shape") {
  const Scene scene = with_two_cameras();
  CHECK(camera_for(scene, {}).camera.to_world == scene.cameras[0].to_world);
  CHECK(camera_for(scene, {}).size == Size{405, 720});
  CHECK(camera_for(scene, {{"camera", "top"}}).size == Size{1280, 720});
  CHECK(camera_for(scene, {{"camera", "2"}}).camera.name == "top");
  CHECK_THROWS_WITH_AS(camera_for(scene, {{"camera", "side"}}), doctest::Contains("'front', 'top'"),
                       UsageError);
}

TEST_CASE("an option replaces only its own part of the input's camera") {
  const Scene scene = with_two_cameras();
  CHECK(camera_for(scene, {{"fov-y", "60"}}).camera.to_world == scene.cameras[0].to_world);
  CHECK(std::get<Perspective>(camera_for(scene, {{"eye", "5,5,5"}}).camera.projection).fov_y_degrees == 25);
  CHECK(camera_for(scene, {{"up", "1,0,0"}}).camera.to_world == look_at({0, 0, 9}, {0, 0, 0}, {1, 0, 0}));
}

TEST_CASE("a lens keeps its focus until the camera moves, and then takes the target's") {
  Scene scene = with_two_cameras();
  scene.cameras[0].lens = {0.1, 7};
  const auto lens = [&](OptionList options) { return camera_for(scene, options).camera.lens; };
  CHECK(lens({{"aperture", "0.2"}}).aperture == 0.2);
  CHECK(lens({{"aperture", "0.2"}}).focus_distance == 7);
  CHECK(lens({{"eye", "0,0,5"}}).focus_distance == 0);
  CHECK(lens({{"eye", "0,3,5"}, {"target", "0,0,1"}}).focus_distance == doctest::Approx(5));
  CHECK(lens({{"target", "0,0,1"}, {"focus-distance", "2"}}).focus_distance == 2);
  // At 90 degrees, the focal length is half the 24 mm of the picture.
  CHECK(lens({{"fov-y", "90"}, {"f-stop", "4"}}).aperture * 1000 == doctest::Approx(3));
  CHECK_THROWS_AS(lens({{"camera", "top"}, {"f-stop", "4"}}), UsageError);
}

TEST_CASE("a resized view shows a point at the same place") {
  const SizedCamera view = {{.projection = Intrinsics{500, 450, 300, 260}}, {640, 480}};
  const DVec3 point(0.3, -0.2, -2);
  CHECK(glm::distance(project(view, point), project(resized(view, {160, 120}), point)) < 1e-12);
}

}  // namespace twinlight::test
