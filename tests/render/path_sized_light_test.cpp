// Lights with a size, crowds of lights and the lens, against closed forms.
#include <random>

#include "render/path_stage.h"

namespace twinlight::test {
namespace {

Light sphere_light(DVec3 position, float radius) {
  return {.intensity = Vec3(kPi), .position = position, .radius = radius};
}

Light wide_sun(float angular_diameter) {
  return {.kind = LightKind::sun, .intensity = Vec3(kPi), .angular_diameter = angular_diameter};
}

// The share of a disc of radius 1 that lies beyond a chord at x.
double share_beyond(double x) {
  x = clamp_to(x, -1.0, 1.0);
  return (std::acos(x) - x * std::sqrt(1 - x * x)) / kPi;
}

}  // namespace

TEST_CASE("path: a light's size does not change its brightness") {
  for (const float size : {1e-7f, 1e-4f, 0.01f, 0.3f, 0.95f}) {
    CAPTURE(size);
    Stage stage = spot_on_floor();
    stage.scene.lights = {sphere_light({0, 0, 0}, size)};
    check_mean(stage, 0.5, 0.004);
    stage.scene.lights[0].kind = LightKind::spot;
    check_mean(stage, 0.5, 0.004);
    stage.scene.lights = {wide_sun(3 * size)};
    check_mean(stage, 0.5, 0.004);
  }
}

TEST_CASE("path: inside a sphere light, it is as bright as at its surface") {
  for (const double height : {0.0, 0.5, 1.999}) {
    Stage stage = spot_on_floor();
    stage.scene.lights = {sphere_light({0, 0, height - 1}, 2)};
    check_mean(stage, 0.5 / 4, 0.01);
  }
}

TEST_CASE("path: a penumbra is as wide as the light looks") {
  constexpr float kHalfAngle = 0.02f, kHeight = 5;
  for (const Light& light : {wide_sun(2 * kHalfAngle), sphere_light({0, 0, 999}, 1000 * kHalfAngle)}) {
    Stage stage = path_stage(256);
    stage.camera.projection = Orthographic{0.32};
    stage.request.bounces = 0;
    stage.add_card(-1, 2);
    stage.add_card(kHeight - 1, 9, matte(), moved({9, 0, 0}));  // behind the camera, with an edge at x = 0
    stage.scene.lights = {light};
    const double lit = light.kind == LightKind::sun ? 0.5 : 0.5e-6;
    on_every_device([&](Renderer& renderer) {
      const Picture picture = stage.render(renderer);
      for (int x = 0; x < 16; ++x) {
        double mean = 0;
        for (int y = 0; y < 16; ++y) mean += picture.at(x, y) / 16;
        CHECK(std::abs(mean / lit - share_beyond((x - 7.5) * 0.02 / (kHeight * kHalfAngle))) < 0.015);
      }
    });
  }
}

TEST_CASE("path: a mirror shows a light's radiance, unless something is in between") {
  for (const Light& light : {wide_sun(kPi / 3), sphere_light({0, 0, 3}, 0.5f)}) {
    Stage stage = path_stage(16);
    stage.camera.projection = Perspective{1};
    stage.add_card(-1, 2, {.roughness = 0});
    stage.scene.lights = {light};
    check_mean(stage, 4, 0.005);  // pi over pi r^2
    stage.add_card(1, 9, matte(Vec3(0)));
    check_mean(stage, 0, 0);
  }
}

// The search for spheres is cut short at random, and the more so the rougher the surface.
TEST_CASE("path: on glossy metal, a sphere light equals a glowing ball") {
  for (const float roughness : {0.15f, 0.5f}) {
    Stage sphere = path_stage(256), ball = path_stage(256);
    for (Stage* stage : {&sphere, &ball}) {
      stage->camera.projection = Perspective{20};
      stage->add_card(-1, 2, {.roughness = roughness});
    }
    for (const double x : {-0.6, 0.0, 0.6}) {
      sphere.scene.lights.push_back(sphere_light({x, 0, 2}, 0.25f));
      ball.add_sphere(glowing(Vec3(16)), glm::scale(moved({x, 0, 2}), DVec3(0.25)));
    }
    check_mean(sphere, ball.render(renderers()[0]).mean(), 0.01);
  }
}

TEST_CASE("path: thousands of points, spots, suns and glowing squares give their exact sum") {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Stage stage = spot_on_floor(256);
  stage.request.bounces = 0;
  double expected = 0;
  for (int i = 0; i < 3000; ++i) {
    const DVec3 offset(between(-5, 5), between(-5, 5), between(0.3, 0.9) * (i % 7 ? 1 : -1));
    const double distance = glm::length(offset), cosine = max_of(offset.z / distance, 0.0);
    Light light = {
        .intensity = Vec3(between(0, 1)), .position = offset - DVec3(0, 0, 1), .radius = i % 5 ? 0 : 0.1f};
    double fade = 1;
    if (i % 3 == 0) {
      light.range = 3;
      fade = max_of(1 - std::pow(distance / 3, 4), 0.0);
    }
    if (i % 2 == 0) {
      light.kind = LightKind::spot;
      light.inner_angle = kPi / 6;
      light.outer_angle = kPi / 3;
      fade *= std::pow(clamp_to((cosine - 0.5) / (std::sqrt(0.75) - 0.5), 0.0, 1.0), 2);
    }
    stage.scene.lights.push_back(light);
    expected += 0.5 / kPi * light.intensity.x * fade * cosine / (distance * distance);
  }
  // A ceiling of 400 instanced tiles, and suns that pass below it.
  stage.add_card(0, 0.1f, glowing(Vec3(20)), kFacingAway);
  const Object tile = stage.scene.objects.back();
  stage.scene.objects.pop_back();
  for (int i = 0; i < 400; ++i) {
    const int column = i % 20, row = i / 20;
    stage.scene.objects.push_back(
        {"", tile.mesh, moved({0.2 * column - 1.9, 0.2 * row - 1.9, 3}) * kFacingAway});
  }
  expected += 10 * form_factor(2, 4);
  for (int i = 0; i < 20; ++i) stage.add_sun({cosf(float(i)), sinf(float(i)), i % 2 ? -0.75f : 0.75f});
  check_mean(stage, expected + 10 * 0.5 * 0.6, 0.01);
}

TEST_CASE("path: showing both sides makes a one-sided light shine from its back") {
  Stage stage = spot_on_floor();
  stage.add_card(1, 0.1f, glowing(Vec3(2)));
  on_every_device([&](Renderer& renderer) {
    CHECK(stage.render(renderer).most() == 0);
    FrameRequest request = stage.request;
    request.two_sided = true;
    request.passes = {Pass::color};
    renderer.render({&stage.camera, 1}, request);
    CHECK(Picture(renderer.download(Pass::color)).mean() / form_factor(0.1, 2) ==
          doctest::Approx(1).epsilon(0.002));
  });
}

TEST_CASE("path: 100,000 glowing triangles of uneven size give the same bytes each time") {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> any(-1, 1);
  std::vector<Vec3> corners;
  for (int i = 0; i < 100000; ++i) {
    const Vec3 at{any(random), any(random), 2 + any(random)};
    const float size = 0.01f * square(any(random));
    corners.insert(corners.end(), {at, at + Vec3(0, size, 0), at + Vec3(size, 0, 0)});
  }
  Stage stage = path_stage(4);
  stage.add_card(-1, 2);
  stage.add(corners, {}, glowing(Vec3(1)));
  for (int copy = 0; copy < 2; ++copy) stage.add_card(-0.5f, 0.1f);
  on_every_device([&](Renderer& renderer) {
    const std::vector<Picture> first = stage.render(renderer, {Pass::color, Pass::id});
    CHECK(first[0].mean() > 0);
    Renderer alone(renderer.device(), 1);
    CHECK(stage.render(alone, {Pass::color, Pass::id}) == first);
  });
}

TEST_CASE("path: a lens blurs an edge by its circle of confusion, and leaves depth sharp") {
  for (const double depth : {1.0, 2.0, 8.0}) {
    Stage stage = path_stage(64, 32);
    stage.camera.lens = {.aperture = 1.5, .focus_distance = 2};
    stage.add_card(float(-depth), 50, unlit(Vec3(1)), moved({-50, 0, 0}));
    const double radius = 0.75 * std::abs(1 / depth - 0.5) * 16;  // in pixels
    on_every_device([&](Renderer& renderer) {
      const std::vector<Picture> passes = stage.render(renderer, {Pass::color, Pass::depth});
      for (int x = 0; x < 32; ++x) {
        double mean = 0;
        for (int y = 0; y < 32; ++y) mean += passes[0].at(x, y) / 32;
        CHECK(std::abs(mean - share_beyond((x - 15.5) / (radius + 1e-9))) < 0.02);
      }
      CHECK(passes[1].count(0) == 16 * 32);
    });
  }
}

}  // namespace twinlight::test
