#include "trace/lights/cut_sky.h"

#include <algorithm>
#include <numbers>

namespace twinlight {

struct SkyCutter::Piece {
  CellRange whole, halves[2] = {};
  double gain = -1;  // one cell cannot be cut
};

SkyCutter::SkyCutter(const EnvironmentSampler& grid, const std::vector<float>& brightness)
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

double SkyCutter::solid_angle(CellRange r) const {
  return 2 * std::numbers::pi * (us_[r.end.x] - us_[r.first.x]) * (heights_[r.first.y] - heights_[r.end.y]);
}

double SkyCutter::weight(CellRange r) const {
  const auto in_row = [&](int y) { return sums_[y * stride_ + r.end.x] - sums_[y * stride_ + r.first.x]; };
  return std::sqrt(max_of(in_row(r.end.y) - in_row(r.first.y), 0.0) * solid_angle(r));
}

SkyPatch SkyCutter::patch(CellRange r) const {
  return {float(us_[r.first.x]), float(us_[r.end.x] - us_[r.first.x]), float(heights_[r.first.y]),
          float(heights_[r.first.y] - heights_[r.end.y])};
}

SkyCutter::Piece SkyCutter::with_best_cut(CellRange whole) const {
  // Even light gains a little from even cuts, since regions must be small to follow a surface's horizon.
  const auto cost = [&](CellRange cells) {
    const SkyPatch shape = patch(cells);
    return weight(cells) * (1 + 0.1 * (square(2 * kPi * shape.width) + square(shape.height)));
  };
  const double before = cost(whole);
  Piece piece = {whole};
  for (int axis = 0; axis < 2; ++axis)
    for (int at = whole.first[axis] + 1; at < whole.end[axis]; ++at) {
      CellRange low = whole, high = whole;
      low.end[axis] = high.first[axis] = at;
      const double gain = max_of(before - cost(low) - cost(high), 0.0);
      if (gain > piece.gain) piece = {whole, {low, high}, gain};
    }
  return piece;
}

std::vector<CellRange> SkyCutter::cut(CellRange whole, size_t count) const {
  std::vector<Piece> pieces = {with_best_cut(whole)};
  while (pieces.size() < count) {
    const auto best = std::ranges::max_element(pieces, {}, &Piece::gain);
    if (best->gain < 0) break;
    const Piece low = with_best_cut(best->halves[0]);
    *best = with_best_cut(best->halves[1]);
    pieces.insert(best, low);
  }
  std::vector<CellRange> ranges(pieces.size());
  std::ranges::transform(pieces, ranges.begin(), &Piece::whole);
  return ranges;
}

}  // namespace twinlight
