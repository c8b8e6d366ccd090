#include "trace/lights/environment_tables.h"

#include <algorithm>
#include <array>
#include <numbers>

namespace twinlight {
namespace {

constexpr u32 kRegions = EnvironmentSampler::kRegions;
// Regions are made of cells. A cell is one texel, unless that would make more than this many.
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

struct Rectangle {
  glm::ivec2 first, end;  // in cells
};

// Sums over any rectangle of cells, by a summed-area table.
class CellSums {
 public:
  CellSums(const EnvironmentSampler& grid, const std::vector<float>& brightness)
      : stride_(grid.columns + 1), sums_(size_t(stride_) * (grid.rows + 1)) {
    for (int x = 0; x <= grid.columns; ++x) us_.push_back(min_of(x / double(grid.cells_per_unit.x), 1.0));
    for (int y = 0; y <= grid.rows; ++y)
      heights_.push_back(std::cos(std::numbers::pi * min_of(y / double(grid.cells_per_unit.y), 1.0)));
    for (int y = 0; y < grid.rows; ++y) {
      double in_row = 0;
      for (int x = 0; x < grid.columns; ++x) {
        const double value = brightness[y * grid.columns + x];
        in_row += value * value * solid_angle({{x, y}, {x + 1, y + 1}});
        sums_[(y + 1) * stride_ + x + 1] = sums_[y * stride_ + x + 1] + in_row;
      }
    }
  }

  // The solid angle times the root of the mean squared brightness. With chances in proportion to that, the
  // second moment of a sample is the square of its sum over the regions.
  double weight(Rectangle r) const {
    const auto in_row = [&](int y) { return sums_[y * stride_ + r.end.x] - sums_[y * stride_ + r.first.x]; };
    return std::sqrt(max_of(in_row(r.end.y) - in_row(r.first.y), 0.0) * solid_angle(r));
  }

  SkyRegion region(Rectangle r) const {
    return {float(us_[r.first.x]), float(us_[r.end.x] - us_[r.first.x]), float(heights_[r.first.y]),
            float(heights_[r.first.y] - heights_[r.end.y])};
  }

 private:
  double solid_angle(Rectangle r) const {
    return 2 * std::numbers::pi * (us_[r.end.x] - us_[r.first.x]) * (heights_[r.first.y] - heights_[r.end.y]);
  }

  int stride_;
  std::vector<double> sums_;          // of the squared brightness times the solid angle
  std::vector<double> us_, heights_;  // of the cells' edges
};

// A rectangle, and the cut that would lower its weight the most.
struct Piece {
  Rectangle whole, halves[2] = {};
  double gain = -1;  // one cell cannot be cut

  Piece(Rectangle rectangle, const CellSums& sums) : whole(rectangle) {
    // Even light gains a little from even cuts, since regions must be small to follow a surface's horizon.
    const auto cost = [&](Rectangle r) {
      const SkyRegion region = sums.region(r);
      const double extent = square(2 * kPi * region.width) + square(region.height);
      return sums.weight(r) * (1 + 0.1 * extent);
    };
    const double before = cost(whole);
    for (int axis = 0; axis < 2; ++axis)
      for (int at = whole.first[axis] + 1; at < whole.end[axis]; ++at) {
        Rectangle low = whole, high = whole;
        low.end[axis] = high.first[axis] = at;
        const double own = max_of(before - cost(low) - cost(high), 0.0);
        if (own > gain) gain = own, halves[0] = low, halves[1] = high;
      }
  }
};

// Halves take their whole's place in the list, so that near numbers pick near directions.
std::vector<Piece> cut_into_regions(const EnvironmentSampler& grid, const CellSums& sums) {
  std::vector<Piece> pieces = {{{{0, 0}, {grid.columns, grid.rows}}, sums}};
  while (pieces.size() < kRegions) {
    const auto best = std::ranges::max_element(pieces, {}, &Piece::gain);
    if (best->gain < 0) break;
    const Piece low(best->halves[0], sums), high(best->halves[1], sums);
    *best = high;
    pieces.insert(best, low);
  }
  return pieces;
}

struct LitRegion {
  double solid_angle, brightness;
  std::array<Vec3, 9> directions;  // spread over it

  LitRegion(const SkyRegion& region, double weight)
      : solid_angle(region.solid_angle()), brightness(weight / solid_angle), directions() {
    for (int i = 0; i < 9; ++i) directions[i] = region.direction_at((Vec2(i % 3, i / 3) + 0.5f) / 3.0f);
  }

  // A Heading stands for normals up to 19 degrees from its own.
  float cosine_to(Vec3 normal) const {
    if (normal == Vec3(0)) return 1;
    float sum = 0;
    for (const Vec3 direction : directions) sum += max_of(dot(normal, direction) + 0.33f, 0.0f);
    return sum / (1.33f * float(directions.size()));
  }
};

// The material's own samples find even light, so the table holds only what stands out: Karlík et al. 2019,
// "MIS Compensation". The even level is a mean of square roots, since a sun may well be in shadow.
EnvironmentSampler::Table table_for(Vec3 normal, const std::vector<LitRegion>& regions) {
  std::array<double, kRegions> seen = {}, weights = {};
  double light = 0, all_seen = 0;
  for (size_t i = 0; i < regions.size(); ++i) {
    seen[i] = regions[i].solid_angle * regions[i].cosine_to(normal);
    light += seen[i] * std::sqrt(regions[i].brightness), all_seen += seen[i];
  }
  const double even = 0.9 * std::pow(light / all_seen, 2);
  for (size_t i = 0; i < regions.size(); ++i)
    weights[i] = seen[i] * max_of(regions[i].brightness - even, 0.0);
  EnvironmentSampler::Table table = {};
  table.irradiance = float(table.regions.assign(weights.data()));
  return table;
}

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
  const CellSums sums(sampler, brightness.download());

  std::vector<SkyRegion> regions;
  std::vector<LitRegion> lit_regions;
  std::vector<u8> region_of_cell(brightness.size());
  for (const Piece& piece : cut_into_regions(sampler, sums)) {
    const auto [first, end] = piece.whole;
    for (int row = first.y; row < end.y; ++row)
      std::fill_n(&region_of_cell[row * sampler.columns + first.x], end.x - first.x, u8(regions.size()));
    lit_regions.emplace_back(regions.emplace_back(sums.region(piece.whole)), sums.weight(piece.whole));
  }
  std::vector<EnvironmentSampler::Table> tables;
  for (int heading = 0; heading < Heading::kCount; ++heading)
    tables.push_back(table_for(Heading::normal(heading), lit_regions));

  sampler.tables = arrays.copy_of(tables);
  sampler.regions = arrays.copy_of(regions);
  sampler.region_of_cell = arrays.copy_of(region_of_cell);
  return sampler;
}

}  // namespace twinlight
