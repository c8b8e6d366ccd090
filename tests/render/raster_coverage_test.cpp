// Which triangle each pixel sees, against brute force.
#include <algorithm>
#include <random>

#include "render/stage.h"

namespace twinlight::test {
namespace {

constexpr int kWidth = 200, kHeight = 136;

struct Random {
  std::mt19937 engine;

  double operator()(double low, double high) { return std::uniform_real_distribution(low, high)(engine); }
  DVec3 point(double reach) {
    return {(*this)(-reach, reach), (*this)(-reach, reach), (*this)(-reach, reach)};
  }
};

// In 256ths of a pixel.
using Corner = glm::vec<2, i64>;
using Flat = std::array<Corner, 3>;

// Direct3D 11's rule, section 3.4.2: a centre on an edge belongs to the triangle if that is a top or a left
// edge.
bool covers(Flat t, Corner p) {
  const auto side = [](Corner a, Corner b, Corner c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  };
  if (side(t[0], t[1], t[2]) < 0) std::swap(t[1], t[2]);  // now clockwise, with y down
  for (int i = 0; i < 3; ++i) {
    const Corner a = t[i], b = t[(i + 1) % 3];
    const bool is_top_or_left = b.y < a.y || (b.y == a.y && b.x > a.x);
    if (side(a, b, p) < 0 || (side(a, b, p) == 0 && !is_top_or_left)) return false;
  }
  return true;
}

// Triangles around random points, with corners on a grid of `grain` subpixels so that edges often hit
// centres.
std::vector<Flat> random_flats(Random& random, int count, double size, double thickness, int grain) {
  std::vector<Flat> flats(count);
  for (Flat& flat : flats) {
    const DVec2 middle(random(-10, kWidth + 10), random(-10, kHeight + 10));
    const DVec2 along = glm::normalize(DVec2(random.point(1))), across(-along.y, along.x);
    for (Corner& corner : flat)
      corner =
          Corner(glm::round((middle + along * random(-size, size) + across * random(-thickness, thickness)) *
                            (256.0 / grain))) *
          i64(grain);
  }
  return flats;
}

// One scene unit is one pixel. Earlier triangles are nearer or level, so a pixel sees the first that covers
// it.
Stage stage_of(const std::vector<Flat>& flats, const Material& material) {
  Stage stage;
  stage.request.width = kWidth;
  stage.request.height = kHeight;
  stage.camera = {"", moved({(kWidth - 1) / 2.0, -(kHeight - 1) / 2.0, 0}), Orthographic{kHeight}};
  std::vector<Vec3> positions;
  for (const Flat& flat : flats) {
    const size_t level = positions.size() / 30;
    for (const Corner corner : flat)
      positions.emplace_back(double(corner.x) / 256, -double(corner.y) / 256, -1 - double(level));
  }
  stage.add(positions, {}, material);
  stage.request.two_sided = true;
  return stage;
}

struct Family {
  const char* name;
  int count;
  double size, thickness;
  int grain;
};
constexpr Family kFamilies[] = {{"sub-pixel", 3000, 0.7, 0.7, 1},    {"small", 1500, 4, 4, 128},
                                {"medium", 150, 35, 20, 256},        {"slivers", 600, 150, 0.3, 1},
                                {"short slivers", 1500, 25, 0.1, 1}, {"huge", 12, 10000, 60, 64}};

// The triangle that the ray through a point of the picture meets first, from 1, and its depth.
std::pair<u32, double> cast(const Stage& stage, DVec2 pixel) {
  const Intrinsics k = intrinsics_of(stage.camera.projection, kWidth, kHeight);
  const DVec3 direction((pixel.x - k.cx) / k.fx, (k.cy - pixel.y) / k.fy, -1);
  const DMat4 to_camera = glm::inverse(stage.camera.to_world) * stage.scene.objects[0].to_world;
  std::pair<u32, double> nearest = {0, INFINITY};
  for (size_t i = 0; i < stage.scene.positions.size() / 3; ++i) {
    const auto corner = [&](int c) { return DVec3(to_camera * DVec4(stage.scene.positions[3 * i + c], 1)); };
    const DVec3 weights = glm::inverse(DMat3(corner(0), corner(1), corner(2))) * direction;
    const double depth = 1 / (weights.x + weights.y + weights.z);
    if (weights.x > 0 && weights.y > 0 && weights.z > 0 && depth < nearest.second)
      nearest = {u32(i + 1), depth};
  }
  return nearest;
}

}  // namespace

TEST_CASE("raster: coverage is exactly the top-left rule, also with full queues and in bands") {
  Random random = {std::mt19937(1)};
  for (const Family& family : kFamilies) {
    INFO(family.name);
    const std::vector<Flat> flats =
        random_flats(random, family.count, family.size, family.thickness, family.grain);
    std::vector<double> first, layers;
    for (int y = 0; y < kHeight; ++y)
      for (int x = 0; x < kWidth; ++x) {
        const auto covers_pixel = [&](const Flat& flat) { return covers(flat, Corner(x, y) * i64(256)); };
        const size_t count = std::ranges::count_if(flats, covers_pixel);
        first.push_back(count ? double(std::ranges::find_if(flats, covers_pixel) - flats.begin() + 1) : 0);
        layers.push_back(double(count));
      }
    REQUIRE(std::ranges::count(first, 0) < first.size() - 100);

    Material masked = matte();
    masked.alpha_mode = AlphaMode::mask;
    for (const WorkLimits limits :
         {WorkLimits(), WorkLimits{.queued_triangles = 1}, WorkLimits{.samples_in_flight = 1}})
      for (const Material& material : {matte(), masked, unlit(Vec3(1), 0.125f)}) {
        Stage stage = stage_of(flats, material);
        stage.request.limits = limits;
        on_every_device([&](Renderer& renderer) {
          const std::vector<Picture> pictures = stage.render(renderer, {Pass::triangle, Pass::color});
          CHECK(pictures[0].values == first);
          if (material.alpha_mode != AlphaMode::blend) return;
          // Each fragment counts once, however many there are.
          double error = 0;
          for (size_t i = 0; i < layers.size(); ++i)
            error = max_of(error, std::abs(pictures[1].values[4 * i + 3] - (1 - std::pow(0.875, layers[i]))));
          CHECK(error < 1e-5);
        });
      }
  }
}

TEST_CASE(
    "raster: triangles across the eye's plane and the guard band match rays, and all devices match each "
    "other") {
  Random random = {std::mt19937(2)};
  for (int round = 0; round < 12; ++round) {
    INFO("round ", round);
    const double scale = std::pow(10.0, round % 7 - 3);
    std::vector<Vec3> positions;
    for (int i = 0; i < 10; ++i) {
      const DVec3 middle = random.point(1), long_side = random.point(i % 2 ? 2 : 300);
      for (const double along : {-1.0, 1.0, 0.0})
        positions.emplace_back(middle + long_side * along + random.point(1));
    }
    Stage stage;
    stage.request.width = kWidth;
    stage.request.height = kHeight;
    stage.request.two_sided = true;
    stage.add(positions, {}, matte(),
              turned(random(0, 360), random.point(1)) * glm::scale(DMat4(1), DVec3(-1, 2, 0.7) * scale));
    stage.camera.to_world = look_at(random.point(0.3 * scale), random.point(9 * scale));
    if (round % 2)
      stage.camera.projection =
          Intrinsics{random(40, 400), random(40, 400), random(-50, 250), random(0, 100)};

    const std::vector<Pass> passes = {Pass::triangle, Pass::depth, Pass::distance, Pass::position};
    const std::vector<Picture> pictures = stage.render(renderers()[0], passes);
    on_every_device([&](Renderer& renderer) { CHECK(stage.render(renderer, passes) == pictures); });

    int wrong_triangles = 0, wrong_depths = 0, compared = 0;
    for (int y = 0; y < kHeight; y += 3)
      for (int x = 0; x < kWidth; x += 3) {
        const auto [triangle, depth] = cast(stage, {x, y});
        const auto agrees = [&, own = triangle](DVec2 step) {
          return cast(stage, DVec2(x, y) + step * 0.05).first == own;
        };
        if (!agrees({1, 1}) || !agrees({-1, 1}) || !agrees({1, -1}) || !agrees({-1, -1})) continue;
        ++compared;
        wrong_triangles += pictures[0].at(x, y) != triangle;
        wrong_depths += triangle && std::abs(pictures[1].at(x, y) - depth) > 1e-3 * max_of(depth, scale);
      }
    CHECK(compared > 2500);
    CHECK(wrong_triangles == 0);
    CHECK(wrong_depths == 0);
  }
}

TEST_CASE("raster: a floor is right to the horizon, however close the eye is to it") {
  for (const double height : {1.0, 1e-3, 1e-5}) {
    INFO(height);
    Stage stage;
    stage.add_card(0, 100, matte(), turned(-90, {1, 0, 0}));
    stage.camera.to_world = moved({0, height, 0});
    on_every_device([&](Renderer& renderer) {
      const Picture depth = stage.render(renderer, Pass::depth);
      CHECK(depth.count(0) == 64 * 32);
      for (const int y : {32, 40, 63})
        CHECK(depth.at(20, y) == doctest::Approx(height * 32 / (y - 31.5)).epsilon(1e-5).scale(0));
    });
  }
}

TEST_CASE("raster: a triangle through the eye hides nothing") {
  Stage stage;
  stage.request.two_sided = true;
  stage.add({{-1, 0, 1}, {1, 0, 1}, {0, 0, -3}}, {}, matte());
  stage.add({{0, 0, 0}, {1, 0.3f, -1}, {-1, 0.3f, -1}}, {}, matte());
  stage.add_card(-5, 9);
  on_every_device([&](Renderer& renderer) { CHECK(stage.render(renderer, Pass::id).count(3) == 64 * 64); });
}

TEST_CASE("raster: a fan blends once on its shared edges") {
  const Vec2 rim[] = {{2, 0}, {2, 2}, {0, 2}, {-2, 2}, {-2, 0}, {-2, -2}, {0, -2}, {2, -2}};
  for (const bool alternates : {false, true}) {
    std::vector<Vec3> positions;
    for (int i = 0; i < 8; ++i) {
      const bool reversed = alternates && i % 2;
      for (const Vec2 corner : {Vec2(0), rim[(i + int(reversed)) % 8], rim[(i + int(!reversed)) % 8]})
        positions.emplace_back(corner + 1.0f / 64, -1);
    }
    Material material = unlit(Vec3(1), 0.5f);
    material.double_sided = alternates;
    Stage stage;
    stage.add(positions, {}, material);
    on_every_device([&](Renderer& renderer) { CHECK(stage.render(renderer).count(0.5, 3) == 64 * 64); });
  }
}

TEST_CASE("no pinholes from inside a cube") {
  Stage stage;
  stage.add_cube();
  stage.request = {.width = 1024, .height = 1024, .passes = {Pass::id}, .two_sided = true};
  in_every_mode(stage, [](const Stage& own, Renderer& renderer) {
    Random random = {std::mt19937(3)};
    renderer.load(std::make_shared<Scene>(own.scene));
    const bool is_quick = renderer.device().kind == DeviceKind::cuda ||
                          (own.request.mode == Mode::raster && renderer.device().architecture != "portable");
    for (int i = 0; i < (is_quick ? 200 : 4); ++i) {
      const DVec3 eye(0.9, 0.8, 0.95);
      const Camera camera = {"", look_at(eye, eye + random.point(1)), Perspective{120}};
      renderer.render({&camera, 1}, own.request);
      CHECK(std::ranges::count(renderer.download(Pass::id).values<u32>(), 0) == 0);
    }
  });
}

TEST_CASE("raster: half a million triangles leave no gap at any size") {
  constexpr u32 kCells = 500;
  std::vector<Vec3> positions;
  std::vector<u32> indices;
  for (u32 y = 0; y <= kCells; ++y)
    for (u32 x = 0; x <= kCells; ++x) {
      const u32 a = u32(positions.size()), b = a + kCells + 1;
      positions.emplace_back(Vec2(x, y) * (4.0f / kCells) - 2.0f, -1);
      if (x < kCells && y < kCells) indices.insert(indices.end(), {a, a + 1, b + 1, a, b + 1, b});
    }
  for (const auto& [width, height, stretch] :
       {std::tuple{4096, 4096, 1}, {4097, 33, 200}, {9, 9, 1}, {16384, 3, 9000}}) {
    Stage stage;
    stage.add(positions, indices, matte(), glm::scale(DMat4(1), DVec3(stretch, 1, 1)));
    stage.request = {.width = width, .height = height, .passes = {Pass::id}};
    on_every_device([&](Renderer& renderer) {
      renderer.load(std::make_shared<Scene>(stage.scene));
      renderer.render({&stage.camera, 1}, stage.request);
      CHECK(std::ranges::count(renderer.download(Pass::id).values<u32>(), 1) ==
            stage.request.width * stage.request.height);
    });
  }
}

TEST_CASE("raster: the largest picture takes little memory beside itself") {
  Stage stage;
  stage.add_card(-1, 0.5f);
  stage.request = {.width = kMaxImageSide, .height = kMaxImageSide, .passes = {Pass::id}};
  Renderer renderer(renderers().back().device().kind == DeviceKind::cuda ? renderers().back().device()
                                                                         : query_cpu());
  renderer.load(std::make_shared<Scene>(stage.scene));
  const size_t peak_bytes = renderer.render({&stage.camera, 1}, stage.request).peak_bytes;
  const Pixels ids = renderer.download(Pass::id);
  CHECK(std::ranges::count(ids.values<u32>(), 1) == 8192 * 8192);
  CHECK(peak_bytes < ids.byte_count() + (512 << 20));
}

}  // namespace twinlight::test
