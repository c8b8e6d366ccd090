// Cuts the environment into rectangles of nearly even brightness, each time where that lowers the variance
// most.
#pragma once

#include <vector>

#include "trace/lights/environment_sampler.h"

namespace twinlight {

struct CellRange {
  glm::ivec2 first, end;
};

class SkyCutter {
 public:
  /// `brightness` is for each of the grid's cells.
  SkyCutter(const EnvironmentSampler& grid, const std::vector<float>& brightness);

  /// Fewer than `count` only if each is one cell. Near numbers have near directions.
  std::vector<CellRange> cut(CellRange whole, size_t count) const;

  /// The solid angle times the root of the mean squared brightness. With chances in proportion to that, the
  /// second moment of a sample is the square of its sum over the rectangles.
  double weight(CellRange cells) const;
  SkyPatch patch(CellRange cells) const;

 private:
  struct Piece;
  Piece with_best_cut(CellRange whole) const;
  double solid_angle(CellRange cells) const;

  int stride_;
  std::vector<double> sums_;          // a summed-area table of the squared brightness times the solid angle
  std::vector<double> us_, heights_;  // of the cells' edges
};

}  // namespace twinlight
