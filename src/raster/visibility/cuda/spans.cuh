// One warp draws up to 32 triangles of at most kMaxSpanSide pixels a side.
#pragma once

#include "compute/cuda/graph.cuh"
#include "compute/cuda/warp.cuh"
#include "raster/visibility/screen_triangle.h"
#include "raster/visibility/target.h"

namespace twinlight {

/// The pens of a warp's triangles. Lanes pass each other a handle: the id itself if that is all there is to a
/// pen, and otherwise the lane whose place in shared memory holds it.
template <class Target>
struct WarpPens {
  __device__ static u32 hold(const Target& /*target*/, u32 id, int /*sheet*/) { return id; }
  __device__ u32 operator[](u32 handle) const { return handle; }
};

template <>
struct WarpPens<TestedTarget> {
  Stencil stencils[kWarpSize];

  /// Only after the warp has finished with the pens before, and followed by __syncwarp().
  __device__ u32 hold(const TestedTarget& target, u32 id, int sheet) {
    stencils[lane_index()] = target.pen(id, sheet);
    return lane_index();
  }
  __device__ const Stencil& operator[](u32 handle) const { return stencils[handle % kWarpSize]; }
};

struct SmallTriangle {
  Edges edges;  // from the corner of its box
  NearnessPlane nearness;
  u32 pen;
  int x, row, width, height;
};

/// What a lane needs to find the span in one row of another lane's triangle.
struct Rows {
  Crossing crossings[3];
  NearnessPlane nearness;
  u32 pen;
  int first_item, row;
  u32 x : 16, last_dx : 13, right_edges : 3;
};

/// What a lane needs to write one pixel of another lane's span. Add the item's number to dx and to the index.
struct Span {
  float nearness_step, nearness_at_box;
  u32 pen;
  float dx;  // NaN if the span is empty
  u32 index;
};

/// Rows are dealt to the lanes, then the pixels of those rows: no lane waits for a neighbour's larger
/// triangle, and neighbouring lanes write neighbouring keys.
template <class Target>
__device__ inline void draw_by_spans(const Canvas& canvas, const SmallTriangle& t, int top,
                                     const Target& target, const WarpPens<Target>& pens) {
  const Dealer row_dealer(t.height);
  const auto& [ab, bc, ca] = t.edges;
  const u32 right_edges = u32(ab.step_x < 0) | u32(bc.step_x < 0) << 1 | u32(ca.step_x < 0) << 2;
  const Rows own_rows = {{Crossing::of(ab), Crossing::of(bc), Crossing::of(ca)},
                         t.nearness,
                         t.pen,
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
    const Span own_span = {rows.nearness.step_x, rows.nearness.at_row(float(dy)), rows.pen,
                           first <= last ? float(dx) : NAN, canvas.index(rows.x + dx, rows.row + dy)};
    const int2 own_place = {int(rows.x) + dx,
                            rows.row + dy - (Target::kIsPlain ? 0 : from_lane(top, triangle_lane))};
    pixel_dealer.deal([&](int item, int span_lane, bool has_pixel) {
      const Span span = from_lane(own_span, span_lane);
      const int2 place = Target::kIsPlain ? own_place : from_lane(own_place, span_lane);
      const float nearness = fused(span.nearness_step, span.dx + float(item), span.nearness_at_box);
      if (has_pixel && nearness >= 0)
        target.write(pens[span.pen], span.index + item * kBandRows, place.x + item, place.y, nearness);
    });
  });
}

/// When no triangle in a warp has a longer box than this, dealing costs more than it saves.
inline constexpr int kTinySide = 4;

__device__ inline void draw_by_boxes(const Canvas& canvas, const SmallTriangle& t, int width, int height,
                                     const PlainTarget& target) {
  TL_UNROLL
  for (int dy = 0; dy < kTinySide; ++dy) {
    if (dy >= height) break;
    TL_UNROLL
    for (int dx = 0; dx < kTinySide; ++dx) {
      if (dx >= width) break;
      if (t.edges.inside(dx, dy) >= 0 && dx < t.width && dy < t.height)
        target.write(t.pen, canvas.index(t.x + dx, t.row + dy), 0, 0, t.nearness.at(float(dx), float(dy)));
    }
  }
}

/// The lanes that hold a triangle come first. It faces the camera and its box is not empty.
template <class Target>
__device__ inline void draw_small_triangles(const Canvas& canvas, const ScreenTriangle& triangle, int sheet,
                                            bool holds, const Target& target, WarpPens<Target>& pens) {
  const int top = sheet * canvas.sheet_rows;
  const PixelBox box = pixel_box(triangle, canvas);
  const SmallTriangle t = {edges_from<int>(triangle, box.x, box.y),
                           nearness_plane<int>(triangle, box),
                           pens.hold(target, triangle.id, sheet),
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
  if constexpr (!Target::kIsPlain) __syncwarp();
  draw_by_spans(canvas, t, top, target, pens);
  if constexpr (!Target::kIsPlain) __syncwarp();
}

}  // namespace twinlight
