// One warp draws up to 32 triangles of at most kMaxSpanSide pixels a side.
#pragma once

#include "compute/cuda/graph.cuh"
#include "compute/cuda/warp.cuh"
#include "raster/visibility/screen_triangle.h"

namespace twinlight {

struct SmallTriangle {
  Edges edges;  // from the corner of its box
  NearnessPlane nearness;
  u32 id;
  int x, row, width, height;
};

/// What a lane needs to find the span in one row of another lane's triangle.
struct Rows {
  Crossing crossings[3];
  NearnessPlane nearness;
  u32 id;
  int first_item, row;
  u32 x : 16, last_dx : 13, right_edges : 3;
};

/// What a lane needs to write one pixel of another lane's span. Add the item's number to dx and to the index.
struct Span {
  float nearness_step, nearness_at_box;
  u32 id;
  float dx;  // NaN if the span is empty
  u32 index;
};

/// Rows are dealt to the lanes, then the pixels of those rows: no lane waits for a neighbour's larger
/// triangle, and neighbouring lanes write neighbouring keys.
template <class Target>
__device__ inline void draw_by_spans(const Canvas& canvas, const SmallTriangle& t, const Target& target) {
  const Dealer row_dealer(t.height);
  const auto& [ab, bc, ca] = t.edges;
  const u32 right_edges = u32(ab.step_x < 0) | u32(bc.step_x < 0) << 1 | u32(ca.step_x < 0) << 2;
  const Rows own_rows = {{Crossing::of(ab), Crossing::of(bc), Crossing::of(ca)},
                         t.nearness,
                         t.id,
                         row_dealer.first(),
                         t.row,
                         u32(t.x),
                         u32(t.width - 1),
                         right_edges};
  row_dealer.deal([&](int row_item, int triangle_lane, bool has_row) {
    const Rows rows = from_lane(own_rows, triangle_lane);
    const int dy = row_item - rows.first_item;
    float left = 0, right = float(rows.last_dx);
    TL_UNROLL
    for (int i = 0; i < 3; ++i) {
      const float crossing = rows.crossings[i].at(float(dy));
      if (rows.right_edges >> i & 1)
        right = fminf(right, crossing);
      else
        left = fmaxf(left, crossing);
    }
    const int first = __float2int_ru(left), last = __float2int_rd(right);

    // An empty span still takes one item, so the spans need no compacting.
    const Dealer pixel_dealer(!has_row ? 0 : first <= last ? last - first + 1 : 1);
    const int dx = first - pixel_dealer.first();
    const Span own_span = {rows.nearness.step_x, rows.nearness.at_row(float(dy)), rows.id,
                           first <= last ? float(dx) : NAN, canvas.index(rows.x + dx, rows.row + dy)};
    pixel_dealer.deal([&](int item, int span_lane, bool has_pixel) {
      const Span span = from_lane(own_span, span_lane);
      const float nearness = fused(span.nearness_step, span.dx + float(item), span.nearness_at_box);
      if (has_pixel && nearness >= 0)
        target.write(span.index + item * kBandRows, make_key(nearness, span.id));
    });
  });
}

/// When no triangle in a warp has a longer box than this, dealing costs more than it saves.
inline constexpr int kTinySide = 4;

template <class Target>
__device__ inline void draw_by_boxes(const Canvas& canvas, const SmallTriangle& t, int width, int height,
                                     const Target& target) {
  TL_UNROLL
  for (int dy = 0; dy < kTinySide; ++dy) {
    if (dy >= height) break;
    TL_UNROLL
    for (int dx = 0; dx < kTinySide; ++dx) {
      if (dx >= width) break;
      if (t.edges.inside(dx, dy) >= 0 && dx < t.width && dy < t.height)
        target.write(canvas.index(t.x + dx, t.row + dy), make_key(t.nearness.at(float(dx), float(dy)), t.id));
    }
  }
}

/// The lanes that hold a triangle come first. It faces the camera and its box is not empty.
template <class Target>
__device__ inline void draw_small_triangles(const Canvas& canvas, const ScreenTriangle& triangle, int top,
                                            bool holds, const Target& target) {
  const PixelBox box = pixel_box(triangle, canvas);
  const SmallTriangle t = {edges_from<int>(triangle, box.x, box.y),
                           nearness_plane<int>(triangle, box),
                           triangle.id,
                           box.x,
                           top + box.y,
                           box.width,
                           holds ? box.height : 0};
  // The fine pass starts before the keys are cleared, and waits as late as it can: here.
  wait_for_previous_kernel();
  // A test is dear enough that dealing always pays.
  if constexpr (Target::kIsPlain) {
    const int width = warp_max(t.width), height = warp_max(t.height);
    if (width <= kTinySide && height <= kTinySide) {
      draw_by_boxes(canvas, t, width, height, target);
      return;
    }
  }
  draw_by_spans(canvas, t, target);
}

}  // namespace twinlight
