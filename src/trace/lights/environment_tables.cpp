#include "trace/lights/environment_tables.h"

#include <algorithm>

#include "trace/lights/cut_sky.h"

namespace twinlight {
namespace {

constexpr int kRegions = EnvironmentSampler::kRegions, kPatches = EnvironmentSampler::kPatchesPerRegion;
// Patches are made of cells. A cell is one texel, unless that would make more than this many.
constexpr int kMostColumns = 1024, kMostRows = 512;

// The root of the mean squared brightness of a cell's texels.
struct MeasureCell {
  EnvironmentMap map;
  glm::ivec2 texels_per_cell;
  int columns;
  float* brightness;

  // The mean over a texel's square. Bilinear filtering lets in an eighth of each neighbour.
  TL_INLINE float of_texel(int x, int y) const {
    const int left = (x > 0 ? x : map.width) - 1, right = x + 1 < map.width ? x + 1 : 0;
    const auto along = [&](int row_number) {
      const Vec3* row = map.texels + size_t(clamp_from_zero(row_number, map.height - 1)) * map.width;
      return 0.75f * row[x] + 0.125f * (row[left] + row[right]);
    };
    return luminance(0.75f * along(y) + 0.125f * (along(y - 1) + along(y + 1)));
  }

  TL_INLINE void operator()(int column, int row, int /*layer*/) const {
    const int left = column * texels_per_cell.x, right = min_of(left + texels_per_cell.x, map.width);
    const int top = row * texels_per_cell.y, bottom = min_of(top + texels_per_cell.y, map.height);
    float sum = 0;
    for (int y = top; y < bottom; ++y)
      for (int x = left; x < right; ++x) sum += square(of_texel(x, y));
    brightness[row * columns + column] = sqrtf(sum / float((right - left) * (bottom - top)));
  }
};

struct Region {
  double solid_angle = 0, weight = 0;
  std::vector<Vec3> directions;  // spread over it

  double brightness() const { return weight / solid_angle; }
};

// The arrays of an EnvironmentSampler.
struct Tables {
  std::vector<Region> regions;
  std::vector<EnvironmentSampler::RegionTable> of_regions;
  std::vector<float> irradiances;
  std::vector<EnvironmentSampler::PatchTable> of_patches;
  std::vector<SkyPatch> patches;
  std::vector<float> patch_densities;
  std::vector<u16> patch_of_cell;

  void add_region(const SkyCutter& cutter, CellRange whole, int columns) {
    const SkyPatch shape = cutter.patch(whole);
    Region& region = regions.emplace_back(Region{shape.solid_angle()});
    const int side = shape.width < 0.02f && shape.height < 0.1f ? 1 : 3;
    for (int i = 0; i < side * side; ++i)
      region.directions.push_back(shape.direction_at((Vec2(i % side, i / side) + 0.5f) / float(side)));

    const size_t first = patches.size();
    std::array<double, kPatches> weights = {};
    for (const CellRange cells : cutter.cut(whole, kPatches)) {
      for (int row = cells.first.y; row < cells.end.y; ++row)
        std::fill_n(&patch_of_cell[row * columns + cells.first.x], cells.end.x - cells.first.x,
                    u16(patches.size()));
      region.weight += weights[patches.size() - first] = cutter.weight(cells);
      patches.push_back(cutter.patch(cells));
    }
    const EnvironmentSampler::PatchTable::Reader<float> chances = {
        &of_patches.emplace_back(EnvironmentSampler::PatchTable::of(weights)), 0};
    for (size_t i = first; i < patches.size(); ++i)
      patch_densities.push_back(chances.chance_of(u32(i - first)) / patches[i].solid_angle());
    patches.resize(first + kPatches);
    patch_densities.resize(first + kPatches);
  }

  // The material's own samples find even light, so a table holds only what stands out: Karlík et al. 2019,
  // "MIS Compensation". The even level is a mean of square roots, since a sun may well be in shadow.
  void add_table(const auto& response_to) {
    std::array<double, kRegions> weights = {};
    double light = 0, all_seen = 0, sum = 0;
    for (size_t i = 0; i < regions.size(); ++i) {
      for (const Vec3 direction : regions[i].directions) weights[i] += response_to(direction);
      all_seen += weights[i] *= regions[i].solid_angle / double(regions[i].directions.size());
      light += weights[i] * std::sqrt(regions[i].brightness());
    }
    const double even = 0.9 * std::pow(light / all_seen, 2);
    for (size_t i = 0; i < regions.size(); ++i)
      sum += weights[i] *= max_of(regions[i].brightness() - even, 0.0);
    of_regions.push_back(EnvironmentSampler::RegionTable::of(weights));
    irradiances.push_back(float(kPi * sum / all_seen));
  }

  template <class Lattice>
  void add_tables(const auto& response) {
    for (int heading = 0; heading < Lattice::kCount; ++heading) {
      const Vec3 point = Lattice::point(heading), direction = unit(point);
      if (point == Vec3(0) || largest(abs_of(point)) == Lattice::kMiddle)
        add_table([&](Vec3 to_light) { return response(direction, to_light); });
      else {
        of_regions.emplace_back();
        irradiances.emplace_back();
      }
    }
  }
};

}  // namespace

EnvironmentSampler tabulate_environment(Device& device, const EnvironmentMap& map, Workspace& arrays) {
  if (map.width * map.height == 1) return {};
  const glm::ivec2 texels_per_cell(divide_up(map.width, kMostColumns), divide_up(map.height, kMostRows));
  EnvironmentSampler sampler = {.columns = divide_up(map.width, texels_per_cell.x),
                                .rows = divide_up(map.height, texels_per_cell.y),
                                .cells_per_unit = Vec2(map.width, map.height) / Vec2(texels_per_cell)};
  const Buffer<float> brightness(device, size_t(sampler.columns) * sampler.rows);
  device.for_each_pixel(sampler.columns, sampler.rows, 1,
                        MeasureCell{map, texels_per_cell, sampler.columns, brightness.data()});

  const SkyCutter cutter(sampler, brightness.download());
  Tables tables = {.patch_of_cell = std::vector<u16>(brightness.size())};
  for (const CellRange cells : cutter.cut({{0, 0}, {sampler.columns, sampler.rows}}, kRegions))
    tables.add_region(cutter, cells, sampler.columns);
  // A heading stands for directions up to 19 degrees from its own, so both lobes are wider than a material's.
  tables.add_tables<NormalHeadings>(
      [](Vec3 normal, Vec3 to_light) { return max_of(dot(normal, to_light) + 0.33f, 0.0f); });
  // It falls like the tail of GGX.
  tables.add_tables<MirrorHeadings>(
      [](Vec3 mirrored, Vec3 to_light) { return 1 / square(0.1f + length_squared(to_light - mirrored)); });

  sampler.tables = arrays.copy_of(tables.of_regions);
  sampler.irradiances = arrays.copy_of(tables.irradiances);
  sampler.patch_tables = arrays.copy_of(tables.of_patches);
  sampler.patches = arrays.copy_of(tables.patches);
  sampler.patch_densities = arrays.copy_of(tables.patch_densities);
  sampler.patch_of_cell = arrays.copy_of(tables.patch_of_cell);
  return sampler;
}

}  // namespace twinlight
