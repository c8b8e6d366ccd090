// The arithmetic that decides coverage and nearness. Every way of drawing, on every device, uses these
// functions. Edge functions are those of Pineda 1988, "A Parallel Algorithm for Polygon Rasterization", in
// integers.
#pragma once

#include "raster/clusters/cluster.h"
#include "raster/visibility/canvas.h"

namespace twinlight {

inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

template <Real F>
struct ScreenPoint {
  IntOf<F> x, y;  // in subpixels
  F nearness;     // grows towards the eye, and is linear across the screen
};
using ScreenVertex = ScreenPoint<float>;

struct ScreenTriangle {
  ScreenVertex a, b, c;
  u32 id;
};

/// Positive for a front face, which is the only kind that the functions below take. Here and there, Int is
/// int for triangles up to kMaxSpanSide and i64 beyond.
template <class Int>
TL_INLINE Int double_area(const ScreenTriangle& t) {
  return Int(t.b.y - t.a.y) * (t.c.x - t.a.x) - Int(t.b.x - t.a.x) * (t.c.y - t.a.y);
}

/// The first pixel centre at or after a coordinate, kept within 0 to size.
template <class Int>
TL_INLINE Int next_pixel(Int subpixel, int size) {
  return clamp_from_zero((subpixel + (kSubpixels - 1)) >> kSubpixelBits, size);
}

/// A triangle's box is empty exactly when all three corners have the same next pixel in x, or in y. A cell
/// has those two in the halves of one word.
TL_INLINE bool has_pixel_in_box(u32 cell_a, u32 cell_b, u32 cell_c) {
  const u32 differ = (cell_a ^ cell_b) | (cell_a ^ cell_c);
  return (differ << 16 != 0) & (differ > 0xffff);
}

struct PixelBox {
  int x, y, width, height;

  TL_INLINE bool is_empty() const { return width == 0 || height == 0; }
};

/// The unclipped box, in subpixels.
struct SubpixelBox {
  int left, top, right, bottom;

  TL_INLINE explicit SubpixelBox(const ScreenTriangle& t)
      : left(min_of(min_of(t.a.x, t.b.x), t.c.x)),
        top(min_of(min_of(t.a.y, t.b.y), t.c.y)),
        right(max_of(max_of(t.a.x, t.b.x), t.c.x)),
        bottom(max_of(max_of(t.a.y, t.b.y), t.c.y)) {}

  TL_INLINE bool is_large() const { return max_of(right - left, bottom - top) > kMaxSpanSide * kSubpixels; }
};

/// Half-open: under the top-left rule a triangle never covers its own rightmost or lowest point.
TL_INLINE PixelBox pixel_box(const ScreenTriangle& t, const Canvas& canvas) {
  const SubpixelBox box(t);
  const int x = next_pixel(box.left, canvas.width), y = next_pixel(box.top, canvas.height);
  return {x, y, next_pixel(box.right, canvas.width) - x, next_pixel(box.bottom, canvas.height) - y};
}

/// An edge function over whole pixels, counted from some origin. Not negative means inside.
struct Edge {
  int step_x, step_y, at_origin;

  template <class Int>
  TL_INLINE Int at(Int dx, Int dy) const {
    return dx * step_x + dy * step_y + at_origin;
  }
  /// Whether any pixel of a rectangle at the origin is inside.
  TL_INLINE bool reaches(int width, int height) const {
    return at(step_x > 0 ? width - 1 : 0, step_y > 0 ? height - 1 : 0) >= 0;
  }
};

/// Exact for offsets below kTileSize, however large the triangle: whole-pixel steps cannot change the low
/// subpixel bits, so those are shifted out, and 63 steps cannot bring a value beyond 2^30 back to zero.
template <class Int>
TL_INLINE Edge edge_from(ScreenVertex from, ScreenVertex to, int origin_x, int origin_y) {
  const int step_x = to.y - from.y, step_y = from.x - to.x;
  // The top-left rule without branches: 0 if step_x > 0, or step_x == 0 and step_y > 0; else -1.
  const int bias = (step_x + ((step_y - 1) >> 31)) >> 31;
  Int value = Int(step_x) * (origin_x * kSubpixels - from.x) + Int(step_y) * (origin_y * kSubpixels - from.y);
  value = (value + bias) >> kSubpixelBits;
  if constexpr (sizeof(Int) > sizeof(int)) value = clamp_to<Int>(value, -(1 << 30), 1 << 30);
  return {step_x, step_y, int(value)};
}

struct Edges {
  Edge ab, bc, ca;

  /// Negative outside the triangle.
  template <class Int>
  TL_INLINE Int inside(Int dx, Int dy) const {
    return ab.at(dx, dy) | bc.at(dx, dy) | ca.at(dx, dy);
  }
  /// False only if no pixel of a rectangle at the origin is inside.
  TL_INLINE bool may_reach(int width, int height) const {
    return ab.reaches(width, height) && bc.reaches(width, height) && ca.reaches(width, height);
  }
};

template <class Int>
TL_INLINE Edges edges_from(const ScreenTriangle& t, int origin_x, int origin_y) {
  return {edge_from<Int>(t.a, t.b, origin_x, origin_y), edge_from<Int>(t.b, t.c, origin_x, origin_y),
          edge_from<Int>(t.c, t.a, origin_x, origin_y)};
}

/// Where an edge crosses each row. Adding a half to the integer edge function keeps the crossing 0.5 / step_x
/// away from every pixel centre. Up to kMaxSpanSide rounding errs by less, so spans are exact.
struct Crossing {
  float per_row, at_top;

  static TL_INLINE Crossing of(const Edge& edge) {
    // A level edge is tilted, by too little to matter, into a left one.
    const float scale = -reciprocal(edge.step_x ? float(edge.step_x) : 1.0f / 1024);
    return {float(edge.step_y) * scale, (float(edge.at_origin) + 0.5f) * scale};
  }
  template <class Float>
  TL_INLINE Float at(Float dy) const {
    return fused(Float(per_row), dy, Float(at_top));
  }
};

/// Nearness over pixels counted from the corner of the triangle's box. It is evaluated afresh at each pixel,
/// never stepped, so the result does not depend on how the triangle is walked.
struct NearnessPlane {
  float step_x, step_y, at_corner;

  template <class Float>
  TL_INLINE Float at_row(Float dy) const {
    return fused(Float(step_y), dy, Float(at_corner));
  }
  template <class Float>
  TL_INLINE Float at(Float dx, Float dy) const {
    return fused(Float(step_x), dx, at_row(dy));
  }
};

template <class Int>
TL_INLINE NearnessPlane nearness_plane(const ScreenTriangle& t, const PixelBox& box) {
  const float inverse_area = reciprocal(float(double_area<Int>(t)));
  const float toward_b = (t.b.nearness - t.a.nearness) * inverse_area;
  const float toward_c = (t.c.nearness - t.a.nearness) * inverse_area;
  const float slope_x = fused(toward_b, float(t.a.y - t.c.y), toward_c * float(t.b.y - t.a.y));
  const float slope_y = fused(toward_b, float(t.c.x - t.a.x), toward_c * float(t.a.x - t.b.x));
  const float dx = float(box.x * kSubpixels - t.a.x), dy = float(box.y * kSubpixels - t.a.y);
  return {slope_x * kSubpixels, slope_y * kSubpixels, fused(slope_x, dx, fused(slope_y, dy, t.a.nearness))};
}

/// The definition of the picture: every covered pixel of the box. `first` and `stride` let lanes share the
/// columns.
template <class Target>
TL_INLINE void rasterize_plainly(const ScreenTriangle& t, const Canvas& canvas, int sheet, int first,
                                 int stride, const Target& target) {
  const PixelBox box = pixel_box(t, canvas);
  const NearnessPlane nearness = nearness_plane<i64>(t, box);
  const auto pen = target.pen(t.id, sheet);
  for (int y = box.y; y < box.y + box.height; ++y)
    for (int x = box.x + first; x < box.x + box.width; x += stride)
      if (edges_from<i64>(t, x, y).inside(0, 0) >= 0)
        target.write(pen, canvas.index(x, y, sheet), x, y, nearness.at(float(x - box.x), float(y - box.y)));
}

}  // namespace twinlight
