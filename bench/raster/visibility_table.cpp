// Depth and ids alone, with every material opaque and one-sided.
#include <glm/ext/matrix_transform.hpp>
#include <utility>

#include "contest.h"
#include "measure.h"
#include "models.h"
#include "scene/inspect.h"

namespace twinlight::bench {
namespace {

// +Z turned about +Y, then raised. In radians.
DVec3 direction(double azimuth, double elevation) {
  return {std::cos(elevation) * std::sin(azimuth), std::sin(elevation),
          std::cos(elevation) * std::cos(azimuth)};
}

DVec3 direction_in_degrees(double azimuth, double elevation) {
  return direction(azimuth * kRadiansPerDegree, elevation * kRadiansPerDegree);
}

Camera looking(DVec3 eye, DVec3 target) { return {"", look_at(eye, target), Perspective{60}}; }

Views down_the_nave(double t) {
  const DVec3 eye(-10 + 6 * t, -4, 0);
  return {looking(eye, eye - direction_in_degrees(-110 + 40 * t, -5))};
}

Views close_orbit(double t) { return {looking(1.05 * direction_in_degrees(-30 + 60 * t, 10), {0, 0, 0})}; }

template <int kSide>
Views over_grid(double t) {
  const DVec3 target(0, -0.12 * kSide, 0);
  return {looking(target + 1.15 * kSide * direction_in_degrees(-15 + 30 * t, 40), target)};
}

Views all_around(double t) {
  Views views(256);
  for (int v = 0; v < 256; ++v)
    views[v] = looking(1.8 * direction(2.399963 * v + t, std::asin(-0.9 + 1.8 * (v + 0.5) / 256)), {0, 0, 0});
  return views;
}

struct VisibilityRow {
  const char* name;
  const Scene& (*model)();
  double half_diagonal;
  int grid_side;
  Views (*path)(double);
  int width, height;
  Marks marks;
  bool is_heavy;
};

constexpr VisibilityRow kVisibilityRows[] = {
    {"Sponza 1080p", sponza, 20, 1, down_the_nave, 1920, 1080, {75, 202}, false},
    {"Sponza 4K", sponza, 20, 1, down_the_nave, 3840, 2160, {190, 594}, false},
    {"Dragon 1080p", dragon, 1, 1, close_orbit, 1920, 1080, {33, 67}, false},
    {"Dragon 4K", dragon, 1, 1, close_orbit, 3840, 2160, {85, 170}, false},
    {"64 dragons 1080p", dragon, 1, 8, over_grid<8>, 1920, 1080, {185, 471}, true},
    {"64 dragons 4K", dragon, 1, 8, over_grid<8>, 3840, 2160, {280, 583}, true},
    {"1024 dragons 1080p", dragon, 1, 32, over_grid<32>, 1920, 1080, {1400, 5073}, true},
    {"256 views of the dragon, 256x256", dragon, 1, 1, all_around, 256, 256, {700, 1855}, true},
};

// Copies of the model, centred and scaled, on a square grid.
Scene scene_of(const VisibilityRow& row) {
  Scene scene = bare(row.model());
  const Bounds bounds = world_bounds(scene);
  const double scale = 2 * row.half_diagonal / glm::distance(bounds.low, bounds.high);
  const DMat4 centred = glm::translate(glm::scale(DMat4(1), DVec3(scale)), -bounds.center());
  const std::vector<Object> originals = std::exchange(scene.objects, {});
  const double middle = (row.grid_side - 1) / 2.0;
  for (int i = 0; i < row.grid_side * row.grid_side; ++i) {
    const int column = i % row.grid_side, line = i / row.grid_side;
    const DMat4 moved = glm::translate(DMat4(1), {1.6 * (column - middle), 0, 1.2 * (line - middle)});
    const DMat4 placed = glm::rotate(moved, 0.7 * i, {0, 1, 0}) * centred;
    for (const Object& object : originals)
      scene.objects.push_back({object.name, object.mesh, placed * object.to_world});
  }
  return scene;
}

}  // namespace

void print_visibility_table(const Bench& bench) {
  Table table(bench.is_gpu()
                  ? "Visibility, microseconds (targets are for an H100, where CuRast was measured separately)"
                  : "Visibility, microseconds");
  for (const VisibilityRow& row : kVisibilityRows) {
    if (!bench.wants(row.name, row.is_heavy)) continue;
    const Workload workload = {row.name,
                               std::make_shared<Scene>(scene_of(row)),
                               row.path,
                               {.width = row.width, .height = row.height, .passes = {Pass::id}}};
    bench.renderer.load(workload.scene);
    table.add_row(visibility_row(bench, workload, bench.is_gpu() ? std::optional(row.marks) : std::nullopt));
  }
}

}  // namespace twinlight::bench
