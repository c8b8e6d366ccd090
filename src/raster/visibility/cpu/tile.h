// The CPU's second stage: one thread draws in one tile, a block of 4 x 2 samples at a time. A block's keys
// are one cache line.
#pragma once

#include "compute/cpu/lane_vectors.h"
#include "raster/visibility/screen_triangle.h"
#include "raster/visibility/stencil.h"

namespace twinlight {

template <class Target>
class Tile {
 public:
  Tile(const Canvas& canvas, const Target& target, int x, int y, int sheet)
      : canvas_(canvas), target_(target), x_(x), y_(y), sheet_(sheet) {}

  void clear() const {
    for (int y = y_; y < y_ + kTileSize; y += kBandRows)
      std::memset(canvas_.keys + canvas_.index(x_, y, sheet_), 0, sizeof(Key) * kTileSize * kBandRows);
  }

  void draw(const ScreenTriangle& t) const {
    const auto pen = target_.pen(t.id, sheet_);
    if constexpr (!Target::kIsPlain)
      if (pen.never_shows()) return;

    const PixelBox box = pixel_box(t, canvas_);
    const int x = max_of(box.x, x_) & -kBlockWidth, y = max_of(box.y, y_) & -kBandRows;
    const int width = min_of(box.x + box.width, x_ + kTileSize) - x,
              height = min_of(box.y + box.height, y_ + kTileSize) - y;
    const Edges edges = edges_from<i64>(t, x, y);
    const NearnessPlane plane = nearness_plane<i64>(t, box);
    const Floats box_x = to_float(lane_x() + (x - box.x)), box_y = to_float(lane_y() + (y - box.y));
    const Ints ab = edges.ab.at(lane_x(), lane_y()), bc = edges.bc.at(lane_x(), lane_y()),
               ca = edges.ca.at(lane_x(), lane_y());
    const u32 corner = canvas_.index(x, y, sheet_);

    const auto draw_band = [&](int dy, int first, int last) {
      const auto moved = [&](Ints at, const Edge& edge) {
        return at + (edge.step_x * first + edge.step_y * dy);
      };
      Ints a = moved(ab, edges.ab), b = moved(bc, edges.bc), c = moved(ca, edges.ca);
      Floats column = box_x + float(first);
      const Floats row = box_y + float(dy);
      for (int dx = first; dx <= last; dx += kBlockWidth) {
        write_block(pen, corner + dy * canvas_.pitch + dx * kBandRows, x + dx, y + dy, a | b | c,
                    plane.at(column, row));
        a = a + edges.ab.step_x * kBlockWidth;
        b = b + edges.bc.step_x * kBlockWidth;
        c = c + edges.ca.step_x * kBlockWidth;
        column = column + float(kBlockWidth);
      }
    };
    if (width <= kNarrowBox) {
      for (int dy = 0; dy < height; dy += kBandRows) draw_band(dy, 0, width - 1);
      return;
    }
    for (int top = 0; top < height; top += kLanes * kBandRows) {
      const Spans spans = spans_of(edges, top, width);
      for (int band = 0; band < min_of(kLanes, divide_up(height - top, kBandRows)); ++band)
        draw_band(top + band * kBandRows, spans.first[band] & -kBlockWidth, spans.last[band]);
    }
  }

 private:
  static constexpr int kBlockWidth = kLanes / kBandRows;
  static constexpr int kNarrowBox = 3 * kBlockWidth;  // finding its spans would cost more than it saves

  // In this order, the SIMD instructions that pair nearness with ids give keys as they lie in memory.
  static Ints lane_x() { return Ints::Vector{0, 0, 2, 2, 1, 1, 3, 3}; }
  static Ints lane_y() { return Ints::Vector{0, 1, 0, 1, 0, 1, 0, 1}; }

  // For each of eight bands, columns that hold all covered samples of both its rows.
  struct Spans {
    Ints first, last;
  };
  static Spans spans_of(const Edges& edges, int top, int width) {
    const Ints rows = lane_numbers() * kBandRows + top;
    Floats left = 0.0f, right = float(width - 1);
    for (const Edge& edge : {edges.ab, edges.bc, edges.ca}) {
      // The integer function is exact, and the quotient's rounding is far below the half pixel that
      // round_to_int gives.
      const Ints at_wider_row = edge.at(Ints(0), rows + int(edge.step_y > 0));
      const Floats crossing =
          to_float(at_wider_row) * (-1 / (edge.step_x ? float(edge.step_x) : 1.0f / 1024));
      left = select(Ints(edge.step_x), left, max_of(left, crossing));
      right = select(Ints(edge.step_x), min_of(right, crossing), right);
    }
    return {round_to_int(min_of(left, Floats(2.0f * kTileSize))), round_to_int(max_of(right, Floats(-1.0f)))};
  }

  void write_block(u32 id, u32 index, int /*x*/, int /*y*/, Ints inside, Floats nearness) const {
    using FourKeys [[gnu::vector_size(4 * sizeof(Key))]] = Key;
    // A sample outside gets the sign bit, and so loses.
    const Ints high = bits_of(nearness) | (inside & int(0x80000000)), low = int(~id);
    const FourKeys drawn[2] = {FourKeys(__builtin_shufflevector(low.v, high.v, 0, 8, 1, 9, 4, 12, 5, 13)),
                               FourKeys(__builtin_shufflevector(low.v, high.v, 2, 10, 3, 11, 6, 14, 7, 15))};
    auto* stored = reinterpret_cast<FourKeys*>(canvas_.keys + index);
    stored[0] = max_of(drawn[0], stored[0]);
    stored[1] = max_of(drawn[1], stored[1]);
  }

  void write_block(const Stencil& stencil, u32 index, int x, int y, Ints inside, Floats nearness) const {
    const auto index_of = [&](int lane) { return index + lane_x()[lane] * kBandRows + lane_y()[lane]; };
    u32 winners = 0;
    for (u32 lanes = sign_bits(inside) ^ 0xff; lanes;) {
      const int lane = take_lowest(lanes);
      winners |= u32(target_.may_win(index_of(lane), x + lane_x()[lane], y + lane_y()[lane],
                                     make_key(nearness[lane], stencil.id)))
                 << lane;
    }
    if (!winners) return;
    winners &=
        sign_bits(stencil.shows_at(target_.scene.textures, to_float(lane_x() + x), to_float(lane_y() + y)));
    while (winners) {
      const int lane = take_lowest(winners);
      target_.commit(index_of(lane), make_key(nearness[lane], stencil.id));
    }
  }

  const Canvas canvas_;
  const Target& target_;
  const int x_, y_, sheet_;
};

}  // namespace twinlight
