// Every way of sampling a light or the lens, against its own density.
#include <algorithm>
#include <numbers>
#include <numeric>

#include "kernels/chi_square.h"
#include "kernels/test_device.h"
#include "trace/light_tables.h"
#include "trace/lights/emitter_tables.h"
#include "trace/lights/environment_tables.h"

namespace twinlight::test {
namespace {

template <class Function, class In, class Out>
struct MapStep {
  Function function;
  const In* in;
  Out* out;

  TL_INLINE void operator()(u32 i) const { out[i] = function(in[i]); }
};

template <class Function, class In>
auto map_on(Device& device, const Function& function, const std::vector<In>& inputs) {
  using Out = decltype(function(inputs[0]));
  const Buffer<In> in(device, inputs);
  const Buffer<Out> out(device, inputs.size());
  device.for_each(u32(inputs.size()), MapStep<Function, In, Out>{function, in.data(), out.data()});
  return out.download();
}

// warp(Vec2) gives a direction, or zero, and warp(Vec3) its density. A first run of the test only collects
// the arguments, for the device to work through.
template <class Warp>
void check_directions(Device& device, const Warp& warp, Cap cap) {
  constexpr int kSamples = 50000;
  std::vector<Vec2> numbers;
  std::vector<Vec3> places;
  surprise_of_directions(
      [&](Dice& dice) {
        numbers.push_back(dice.square());
        return std::optional<Vec3>();
      },
      [&](Vec3 place) {
        places.push_back(place);
        return 0.0f;
      },
      cap, kSamples);
  const std::vector<Vec3> directions = map_on(device, warp, numbers);
  const std::vector<float> densities = map_on(device, warp, places);
  CHECK(std::ranges::count(directions, Vec3(0)) < kSamples / 2);

  size_t sample = 0, place = 0;
  const auto next_direction = [&](Dice& /*dice*/) {
    const Vec3 direction = directions[sample++];
    return direction == Vec3(0) ? std::nullopt : std::optional(direction);
  };
  CHECK(surprise_of_directions(
            next_direction, [&](Vec3) { return densities[place++]; }, cap, kSamples) < kMostSurprise);
}

// All that a receiver samples. Lights do not hide each other from a sampler, so their densities add.
struct AllLights {
  SceneView scene;
  LightSampler lights;
  LightReceiver receiver;

  TL_INLINE Vec3 operator()(Vec2 random) const {
    const LightSample sample = lights.sample(scene, receiver, random, false);
    return largest(sample.light) > 0 ? sample.direction : Vec3(0);
  }

  TL_INLINE float operator()(Vec3 direction) const {
    float sum = lights.density_of_environment(receiver, direction);
    for (u32 i = 0; i < lights.emitters.count; ++i) {
      const Emitter& emitter = lights.emitters.all[i];
      const auto corner = [&](int k) { return emitter.triangle.v[k % 3] - receiver.position; };
      const float t = dot(corner(0), emitter.front) / dot(direction, emitter.front);
      bool is_met = t > 0;
      for (int k = 0; k < 3; ++k) is_met &= dot(cross(corner(k), corner(k + 1)), direction) < 0;
      if (is_met) sum += lights.density_of_emitter(receiver, {t, 0, 0, emitter.id}, direction);
    }
    for (u32 i = 0; i < scene.light_count; ++i) {
      const SphereLight sphere(scene.lights[i], receiver.position);
      if (sphere.lies_along(direction)) sum += lights.chance_of_sphere(scene, receiver, i) * sphere.density();
    }
    return sum;
  }
};

struct LitScene {
  Device device = make_device();
  DeviceScene scene;
  Workspace environment_arrays{device};
  LightTables tables;

  explicit LitScene(const Scene& source)
      : scene(device, std::make_shared<const Scene>(source)),
        tables(device, scene, tabulate_environment(device, scene.view().environment, environment_arrays),
               false) {}

  void check(const LightReceiver& receiver, Cap cap = {.steps = 20}) {
    check_directions(device, AllLights{scene.view(), tables.sampler(), receiver}, cap);
  }
};

void add_glowing(Scene& scene, const std::vector<Vec3>& corners, float radiance = 1) {
  scene.objects.push_back({.mesh = u32(scene.meshes.size())});
  scene.meshes.push_back({{{.material = u32(scene.materials.size()),
                            .first_index = u32(scene.indices.size()),
                            .element_count = u32(corners.size() / 3),
                            .first_position = u32(scene.positions.size()),
                            .vertex_count = u32(corners.size())}}});
  scene.materials.push_back({.emission = Vec3(radiance)});
  scene.positions.insert(scene.positions.end(), corners.begin(), corners.end());
  for (u32 i = 0; i < corners.size(); ++i) scene.indices.push_back(i);
}

// It faces down.
std::vector<Vec3> ceiling(float height, float side = 1) {
  return {{-side, -side, height}, {0, side, height}, {side, -0.5f * side, height}};
}

Environment patchy_sky(int width, int height) {
  Environment sky = {width, height, {}};
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      sky.radiance.emplace_back(0.1f + square(square(2 * sinf(19.0f * float(x) / float(width)) *
                                                     sinf(7.0f * float(y) / float(height) + 1))));
  return sky;
}

Vec3 in_cube(Dice& dice) { return Vec3(dice.square(), dice.fraction()) * 2.0f - 1.0f; }

// Points, spots and triangles, some with a range or a size, and some in one place.
Scene crowd(u32 count) {
  Dice dice;
  Scene scene;
  std::vector<Vec3> corners;
  for (u32 i = 0; i < count; ++i) {
    const float outer = 1.57f * dice.fraction();
    scene.lights.push_back({.kind = i % 2 ? LightKind::spot : LightKind::point,
                            .intensity = Vec3(i % 11 ? powf(100, dice.fraction()) : 0),
                            .position = i % 13 ? 10.0f * in_cube(dice) : Vec3(1),
                            .direction = unit(in_cube(dice) + Vec3(0, 0, -1)),
                            .range = i % 3 ? 12 * dice.fraction() : kInfinity,
                            .inner_angle = outer * dice.fraction(),
                            .outer_angle = outer,
                            .radius = i % 5 ? 0 : dice.fraction()});
    const Vec3 place = 10.0f * in_cube(dice) + Vec3(0, 0, 12);
    for (int corner = 0; corner < 3; ++corner) corners.push_back(place + in_cube(dice) * Vec3(1, 1, 0.2f));
  }
  add_glowing(scene, corners, 30);
  return scene;
}

struct TreeChoice {
  LightTree tree;
  LightReceiver receiver;

  TL_INLINE Pick operator()(Vec2 random) const { return tree.pick(receiver, random); }
  TL_INLINE float operator()(u32 light) const { return tree.chance_of(light, receiver); }
};

bool is_lit_by(const Scene& scene, u32 number, const LightReceiver& receiver) {
  if (number < scene.lights.size()) {
    const Arrival arrival = PunctualLight::of(scene.lights[number], DVec3(0)).arrival_at(receiver.position);
    return largest(arrival.irradiance) > 0 && dot(arrival.direction, receiver.normal) >= 0;
  }
  const Vec3* v = &scene.positions[3 * (number - scene.lights.size())];
  return dot(Triangle{{v[0], v[1], v[2]}}.normal(), receiver.position - v[0]) > 0 &&
         std::any_of(v, v + 3, [&](Vec3 p) { return dot(p - receiver.position, receiver.normal) >= 0; });
}

// Looks from (0, 0, 1) at the lens, whose density is then that of a disc.
struct LensWarp {
  View view;

  TL_INLINE Vec3 operator()(Vec2 random) const {
    return unit(view.through_lens(view.ray_through(Vec2(3, 4)), random).origin - Vec3(0, 0, 1));
  }
  TL_INLINE float operator()(Vec3 direction) const {
    const float cosine = -direction.z, radius = view.lens_radius;
    return 1 / square(cosine) - 1 < square(radius) ? 1 / (kPi * square(radius * cosine) * cosine) : 0;
  }
};

struct SearchSpheres {
  SceneView scene;
  LightSampler lights;

  // With a certain ray, the search must find what a loop over all the lights does.
  TL_INLINE Vec2 operator()(Ray ray) const {
    float all = 0;
    for (u32 i = 0; i < scene.light_count; ++i) {
      const SphereLight sphere(scene.lights[i], ray.origin);
      if (sphere.lies_along(ray.direction) && sphere.distance_along(ray.direction) <= ray.t_max)
        all += sphere.radiance().x;
    }
    return {lights.sized_lights_along(scene, {ray.origin, Vec3(0)}, ray, ray.t_max, kInfinity).x, all};
  }
};

const LightReceiver kOnFloor = {{0, 0, 0}, {0, 0, 1}}, kInAir = {{0, 0, 0}, {0, 0, 0}};

}  // namespace

TEST_CASE("lights: the tree picks by the chances that it states, and misses no light that arrives") {
  constexpr u32 kCount = 1500, kSamples = 40000;
  const Scene scene = crowd(kCount);
  LitScene lit(scene);
  std::vector<u32> numbers(size_t(2) * kCount);
  std::iota(numbers.begin(), numbers.end(), 0);
  Dice dice;
  std::vector<Vec2> randoms(kSamples);
  for (int round = 0; round < 8; ++round) {
    const TreeChoice choice = {lit.tables.sampler().lamps,
                               {12.0f * in_cube(dice), round % 4 ? unit(in_cube(dice)) : Vec3(0)}};
    const std::vector<float> chances = map_on(lit.device, choice, numbers);
    CHECK(std::ranges::none_of(
        numbers, [&](u32 i) { return chances[i] == 0 && is_lit_by(scene, i, choice.receiver); }));

    std::vector<double> counts(numbers.size() + 1), expected(counts.size());  // the last is for no light
    expected.back() = kSamples;
    for (const u32 i : numbers) expected.back() -= expected[i] = double(chances[i]) * kSamples;
    for (Vec2& random : randoms) random = dice.square();
    float worst = 0;
    for (const Pick& pick : map_on(lit.device, choice, randoms)) {
      ++counts[pick.chance > 0 ? pick.index : numbers.size()];
      if (pick.chance > 0) worst = max_of(fabsf(chances[pick.index] / pick.chance - 1), worst);
    }
    CHECK(worst < 1e-4f);
    CHECK(surprise(counts, expected) < kMostSurprise);
  }
}

TEST_CASE("lights: a ray finds the spheres that lie along it") {
  LitScene lit(crowd(600));
  Dice dice;
  std::vector<Ray> rays(1000);
  for (Ray& ray : rays) ray = {10.0f * in_cube(dice), 30 * dice.fraction(), unit(in_cube(dice)), 0};
  const std::vector<Vec2> found =
      map_on(lit.device, SearchSpheres{lit.scene.view(), lit.tables.sampler()}, rays);
  CHECK(std::ranges::count_if(found, [](Vec2 both) { return both.y > 0; }) > 30);
  CHECK(std::ranges::all_of(found, [](Vec2 both) { return fabsf(both.x - both.y) <= 1e-5f * both.y; }));
}

TEST_CASE("lights: triangles, near and far, are sampled by their density") {
  for (const float height : {0.05f, 1.0f, 30.0f}) {
    CAPTURE(height);
    Scene scene;
    add_glowing(scene, ceiling(height));
    LitScene(scene).check(kOnFloor, {.least_cosine = height / std::hypot(height, 1.5f), .steps = 20});
  }
}

TEST_CASE("lights: a sphere is sampled by its density, from outside and from inside") {
  for (const float radius : {0.05f, 1.9f, 3.0f}) {
    CAPTURE(radius);
    const Scene scene = {.lights = {{.position = {0, 0, 2}, .radius = radius}}};
    LitScene(scene).check(kInAir, {.least_cosine = radius < 1 ? cosf(0.6f * radius) : -1, .steps = 20});
  }
}

TEST_CASE("lights: a sun's disc is sampled by its density") {
  for (const float angle : {0.05f, 2.0f}) {
    CAPTURE(angle);
    const Scene scene = {.lights = {{.kind = LightKind::sun, .angular_diameter = angle}}};
    LitScene(scene).check(kOnFloor, {.least_cosine = cosf(0.6f * angle), .steps = 20});
  }
}

// The widest has cells of several texels, and a last cell that is cut short.
TEST_CASE("lights: an environment of any size is sampled by its density") {
  for (const auto& [width, height] : {std::pair(5, 3), std::pair(200, 100), std::pair(2501, 7)}) {
    CAPTURE(width);
    LitScene lit({.environment = patchy_sky(width, height)});
    lit.check(kInAir);
    const Vec3 normal = unit(Vec3(1, 2, -3));
    lit.check({Vec3(0), normal});
    for (const u32 sixteenths : {5, 16})
      lit.check({Vec3(0), normal, EnvironmentSampler::gloss_of<float>(unit(Vec3(3, 1, -1)), sixteenths)});
  }
}

TEST_CASE("lights: all kinds together are sampled by the sum of their densities") {
  Scene scene = {
      .lights = {{.intensity = Vec3(20), .position = {2, 0, 1}, .radius = 1},
                 {.kind = LightKind::sun, .direction = {0, 0.6f, -0.8f}, .angular_diameter = 1},
                 {.kind = LightKind::sun, .direction = {0.8f, 0, -0.6f}, .angular_diameter = 0.7f}},
      .environment = patchy_sky(64, 32)};
  add_glowing(scene, ceiling(1), 5);
  add_glowing(scene, ceiling(3, 8), 1);
  LitScene(scene).check(kOnFloor);
}

TEST_CASE("lights: of too many glowing triangles, the brightest are kept") {
  Scene scene;
  for (const float radiance : {1.0f, 9.0f, 2.0f, 5.0f}) add_glowing(scene, ceiling(1), radiance);
  LitScene lit(scene);
  Workspace arrays(lit.device);
  const Emitters kept = list_emitters(lit.device, lit.scene, arrays, 2);
  REQUIRE(kept.count == 2);
  CHECK(lit.device.read(kept.all).id == 1);
  CHECK(lit.device.read(kept.all + 1).id == 3);
}

TEST_CASE("lights: the lens is sampled evenly over its disc") {
  Device device = make_device();
  const View view = View::of({.lens = {.aperture = 1.2, .focus_distance = 5}}, DVec3(0), 8, 8);
  check_directions(device, LensWarp{view}, {.axis = {0, 0, -1}, .least_cosine = 0.8f, .steps = 20});
}

TEST_CASE("lights: the quick angles agree with the library's") {
  Dice dice;
  double worst = 0;
  for (int i = 0; i < 20000; ++i) {
    const float fraction = dice.fraction();
    const double angle = (fraction - 0.5) * 2 * std::numbers::pi;
    const DVec2 point(std::cos(angle), std::sin(angle));
    worst = std::max({worst, glm::distance(DVec2(on_circle(fraction)), point),
                      std::abs(half_turns_to(float(point.x), float(point.y)) - angle / std::numbers::pi)});
  }
  CHECK(worst < 1e-6);
}

}  // namespace twinlight::test
