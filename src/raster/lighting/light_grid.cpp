#include "raster/lighting/light_grid.h"

namespace twinlight {
namespace {

constexpr u32 kCellsPerLight = 256, kMostCells = 1 << 16, kMostWords = 1 << 22;

struct MarkLights {
  LightGrid grid;
  Box scene;
  const PunctualLight* lights;
  u32 light_count;
  u32* masks;

  TL_INLINE void operator()(u32 index) const {
    const int cell = int(index / grid.words);
    const glm::ivec3 at(cell % grid.cells.x, cell / grid.cells.x % grid.cells.y,
                        cell / grid.cells.x / grid.cells.y);
    Box box = scene;
    for (int axis = 0; axis < 3; ++axis) {
      if (at[axis] > 0) box.low[axis] = grid.low[axis] + float(at[axis]) / grid.cells_per_unit;
      if (at[axis] + 1 < grid.cells[axis])
        box.high[axis] = grid.low[axis] + float(at[axis] + 1) / grid.cells_per_unit;
    }
    const u32 first = index % grid.words * 32;
    u32 mask = 0;
    for (u32 bit = 0; bit < min_of(light_count - first, 32u); ++bit)
      mask |= u32(reaches(lights[first + bit], box)) << bit;
    masks[index] = mask;
  }

  static TL_INLINE bool reaches(const PunctualLight& light, const Box& box) {
    if (light.kind == LightKind::sun) return true;
    if (square(box.distance_to(light.position)) * light.inverse_range_squared > 1) return false;
    const Vec3 towards = box.center() - light.position;
    const float radius = length(box.size()) / 2, distance = length(towards);
    if (light.kind == LightKind::point || distance <= radius) return true;
    const float off_axis = acosf(clamp_to(dot(towards, light.direction) / distance, -1.0f, 1.0f));
    return off_axis - asinf(radius / distance) <= acosf(-light.cone_offset / light.cone_scale) + 1e-3f;
  }
};

// Outside this, the lights that reach a point hardly change.
Box region_of_interest(const DeviceScene& scene) {
  Box reached = Box::empty();
  for (const Light& light : scene.source().lights) {
    const Vec3 position(light.position - scene.origin());
    if (light.kind != LightKind::sun && light.range < kInfinity)
      reached = merge(reached, Box{position - light.range, position + light.range});
  }
  reached = overlap(reached, scene.bounds());
  return reached.is_empty() ? scene.bounds() : reached;
}

}  // namespace

LightGrid build_light_grid(Device& device, const DeviceScene& scene, Buffer<u32>& masks) {
  const u32 light_count = scene.view().light_count, words = divide_up(light_count, 32u);
  if (light_count == 0) return {.cells = {1, 1, 1}};
  const Box region = region_of_interest(scene);
  const u64 most_cells = clamp_to<u64>(u64(light_count - 1) * kCellsPerLight, 1,
                                       min_of(kMostCells, divide_up(kMostWords, words)));

  LightGrid grid = {nullptr, words, region.low, 1 / max_of(largest(region.size()), 1e-30f), {1, 1, 1}};
  for (int step = 0; step < 32; ++step) {
    const float finer = grid.cells_per_unit * 1.25f;
    const glm::ivec3 cells = glm::max(glm::ivec3(glm::ceil(region.size() * finer)), 1);
    if (u64(cells.x) * cells.y * cells.z > most_cells) break;
    grid.cells_per_unit = finer;
    grid.cells = cells;
  }
  if (grid.cells == glm::ivec3(1)) grid.cells_per_unit = 0;
  masks = Buffer<u32>(device, size_t(grid.cells.x) * grid.cells.y * grid.cells.z * words);
  grid.masks = masks.data();
  device.for_each(u32(masks.size()),
                  MarkLights{grid, scene.bounds(), scene.view().lights, light_count, masks.data()});
  return grid;
}

}  // namespace twinlight
