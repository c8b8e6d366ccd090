// Every texel sums the whole environment, so no sun is missed and there is no noise. That is affordable
// because parts far from the lobe's axis are taken in large pieces, as in Barnes and Hut 1986, "A
// Hierarchical O(N log N) Force-Calculation Algorithm".
#include "raster/lighting/image_light.h"

#include "compute/wide_real.h"

namespace twinlight {
namespace {

// A rectangle of the equirectangular map.
struct alignas(16) Piece {
  Vec3 power;  // radiance times solid angle
  float solid_angle;
  Vec3 center;  // the mean direction of its light
  float size;   // the square of its longer side, in radians
  Vec3 middle;  // the mean of its directions, bright or dark
};

// A quadtree. Level 0 is the finest, and each level has twice as many columns as rows.
struct Pyramid {
  static constexpr int kRows = 128, kLevels = 6, kTopRows = kRows >> (kLevels - 1);
  Piece* pieces;

  static TL_INLINE constexpr int start_of(int level) {
    return (8 * kRows * kRows - (8 * kRows * kRows >> 2 * level)) / 3;
  }
  TL_INLINE Piece& at(int level, int x, int y) const {
    return pieces[start_of(level) + y * (2 * kRows >> level) + x];
  }
};

// Never zero, so that even a black piece has a centre.
TL_INLINE float pull_of(Vec3 power, float solid_angle) { return luminance(power) + solid_angle * 1e-12f; }

struct GatherTexels {
  EnvironmentMap map;
  Pyramid pyramid;

  // Visits each texel that overlaps cell `cell` of `cells`, with the overlap's ends from 0 to 1.
  static TL_INLINE void overlaps(int cell, int cells, int texels, auto visit) {
    for (int texel = cell * texels / cells; texel * cells < (cell + 1) * texels; ++texel)
      visit(texel, max_of(float(texel) / float(texels), float(cell) / float(cells)),
            min_of(float(texel + 1) / float(texels), float(cell + 1) / float(cells)));
  }

  TL_INLINE void operator()(int x, int y, int /*layer*/) const {
    Piece piece = {Vec3(0), 0, Vec3(0), square(kPi / Pyramid::kRows), Vec3(0)};
    Vec2 place(0);
    float pull = 0;
    overlaps(y, Pyramid::kRows, map.height, [&](int row, float top, float bottom) {
      const float per_width = 2 * kPi * kPi * (bottom - top) * sinf(kPi / 2 * (top + bottom));
      overlaps(x, 2 * Pyramid::kRows, map.width, [&](int column, float left, float right) {
        const float solid_angle = per_width * (right - left);
        const Vec3 power = map.texels[row * map.width + column] * solid_angle;
        piece.power += power;
        piece.solid_angle += solid_angle;
        place += Vec2(left + right, top + bottom) * (0.5f * pull_of(power, solid_angle));
        pull += pull_of(power, solid_angle);
      });
    });
    piece.center = direction_at(place / pull);
    piece.middle = direction_at((Vec2(x, y) + 0.5f) / Vec2(2 * Pyramid::kRows, Pyramid::kRows));
    pyramid.at(0, x, y) = piece;
  }
};

struct MergePieces {
  Pyramid pyramid;
  int level;

  TL_INLINE void operator()(int x, int y, int /*layer*/) const {
    Piece piece = {Vec3(0), 0, Vec3(0), 0, Vec3(0)};
    for (int i = 0; i < 4; ++i) {
      const Piece part = pyramid.at(level - 1, 2 * x + i % 2, 2 * y + i / 2);
      piece.power += part.power;
      piece.solid_angle += part.solid_angle;
      piece.size = 4 * part.size;
      piece.center += part.center * pull_of(part.power, part.solid_angle);
      piece.middle += part.middle * part.solid_angle;
    }
    piece.center = unit_at_any_scale(piece.center);
    piece.middle = unit_at_any_scale(piece.middle);
    pyramid.at(level, x, y) = piece;
  }
};

struct BlurTexel {
  // A piece is taken whole if its side is below this share of the lobe's width, or of its angle from the
  // axis.
  static constexpr float kFineness = 0.6f, kLargestSide = 0.45f;

  Pyramid pyramid;
  Grid<Vec4> levels;

  // Neighbouring texels walk together, and each takes the pieces that it would take alone.
  TL_INLINE void operator()(int run, int grid_row, int /*layer*/) const {
    using F = WideReal;
    int level = 0;
    while (grid_row >= ImageLight::first_row_of(level + 1)) ++level;
    const int side = ImageLight::side_of(level);
    if (run * kWideLanes >= side) return;
    const IntOf<F> column = min_of(lane_numbers() + run * kWideLanes, IntOf<F>(side - 1));
    const Vec2Of<F> p = Vec2Of<F>(to_float(column), F(float(grid_row - ImageLight::first_row_of(level)))) *
                            (2 / float(side - 1)) -
                        1.0f;
    const F y = 1 - abs_of(p.x) - abs_of(p.y);
    const Vec2Of<F> level_part = select(y < 0, ImageLight::folded(p), p);
    const Vec3Of<F> axis = unit(Vec3Of<F>(level_part.x, y, level_part.y));
    const float alpha_squared = square(alpha_of(float(level + 1) / ImageLight::kLevels));
    // Four times the denominator of GGX, at the vector halfway between the axis and a direction.
    const auto spread_at = [&](F cosine) { return 2 * (1 - cosine) + 2 * alpha_squared * (1 + cosine); };
    const auto weight_at = [&](F cosine) { return max_of(cosine, F(0.0f)) / square(spread_at(cosine)); };

    Vec3Of<F> power(0.0f);
    F solid_angle = 0;
    IntOf<F> taken_at = 0;  // a texel sits out the parts of a piece that it has taken whole
    constexpr int kTop = Pyramid::kLevels - 1, kTopColumns = 2 * Pyramid::kTopRows;
    for (int root = 0; root < kTopColumns * Pyramid::kTopRows; ++root) {
      // Walks depth first without a stack: the low bits of x and y say which child a piece is.
      for (int depth = kTop, x = root % kTopColumns, row = root / kTopColumns;;) {
        const Piece piece = pyramid.at(depth, x, row);
        const F cosine = dot(axis, Vec3Of<F>(piece.center));
        const MaskOf<F> is_open = taken_at <= depth, is_in_sight = cosine > 0 || square(cosine) < piece.size;
        const MaskOf<F> splits =
            everywhere<F>(depth > 0) && is_open && is_in_sight &&
            piece.size > min_of(square(kFineness) * spread_at(cosine), F(square(kLargestSide)));
        if (const MaskOf<F> takes = is_open && !splits; any(takes)) {
          power += Vec3Of<F>(piece.power) * select(takes, weight_at(cosine), F(0.0f));
          solid_angle +=
              piece.solid_angle * select(takes, weight_at(dot(axis, Vec3Of<F>(piece.middle))), F(0.0f));
        }
        taken_at = select(is_open, select(splits, IntOf<F>(0), IntOf<F>(depth)), taken_at);
        if (any(splits)) {
          --depth;
          x *= 2;
          row *= 2;
          continue;
        }
        while (depth < kTop && (x & row & 1)) {
          ++depth;
          x /= 2;
          row /= 2;
        }
        if (depth == kTop) break;
        row += x & 1;
        x ^= 1;
      }
    }
    for_each_lane(everywhere<F>(true), [&](auto lane) {
      levels.entry(lane(column), grid_row) = Vec4(lane(power) / lane(solid_angle), 1);
    });
  }
};

}  // namespace

GridBuffer blur_environment(Device& device, const EnvironmentMap& environment) {
  if (environment.width * environment.height == 1) return {};
  const Buffer<Piece> pieces(device, Pyramid::start_of(Pyramid::kLevels));
  const Pyramid pyramid = {pieces.data()};
  device.for_each_pixel(2 * Pyramid::kRows, Pyramid::kRows, 1, GatherTexels{environment, pyramid});
  for (int level = 1; level < Pyramid::kLevels; ++level)
    device.for_each_pixel(2 * Pyramid::kRows >> level, Pyramid::kRows >> level, 1,
                          MergePieces{pyramid, level});
  const int rows = ImageLight::first_row_of(ImageLight::kLevels);
  GridBuffer levels(device, ImageLight::kSharpSide, rows);
  device.for_each_pixel(divide_up(ImageLight::kSharpSide, kWideLanes), rows, 1,
                        BlurTexel{pyramid, levels.grid()});
  return levels;
}

}  // namespace twinlight
