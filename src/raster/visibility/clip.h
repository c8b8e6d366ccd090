// From a triangle of a coarse cluster to screen triangles, clipped to the near plane and the guard band.
#pragma once

#include "raster/visibility/draw.h"

namespace twinlight {

/// The part of clip space that projects to within some reach of a sheet's middle.
struct ClipVolume {
  static constexpr int kPlanes = 5;
  /// In pixels. Wider than any sheet, and narrow enough that the steps of edges stay below 2^23.
  static constexpr float kGuardBand = 12288;

  Vec2 low, high;  // in subpixels from the principal point
  float near;
  bool is_orthographic;

  TL_INLINE ClipVolume(const Viewpoint& viewpoint, const Canvas& canvas, Vec2 reach)
      : near(viewpoint.near), is_orthographic(viewpoint.is_orthographic) {
    const Vec2 middle = Vec2(canvas.width - 1, canvas.height - 1) * 0.5f - viewpoint.center;
    low = (middle - reach) * float(kSubpixels);
    high = (middle + reach) * float(kSubpixels);
  }

  /// Negative outside.
  template <class T>
  TL_INLINE T distance(Vec3Of<T> p, int plane) const {
    const T w = is_orthographic ? 1 : p.z;
    if (plane == 0) return p.z - near;
    if (plane <= 2) return plane == 1 ? p.x - low.x * w : high.x * w - p.x;
    return plane == 3 ? p.y - low.y * w : high.y * w - p.y;
  }

  TL_INLINE u32 planes_outside(Vec3 p) const {
    u32 planes = 0;
    TL_UNROLL
    for (int plane = 0; plane < kPlanes; ++plane) planes |= u32(distance(p, plane) < 0) << plane;
    return planes;
  }

  /// Always computed from the inner end, so that two triangles that share an edge get the same point. In
  /// doubles, since the point may be a billion times nearer than the ends are.
  TL_INLINE DVec3 crossing(DVec3 inside, DVec3 outside, int plane) const {
    const double to_inside = distance(inside, plane);
    DVec3 point = inside + (outside - inside) * (to_inside / (to_inside - distance(outside, plane)));
    if (point.z < near) point.z = near;
    return point;
  }
};

/// Sutherland and Hodgman 1974, "Reentrant Polygon Clipping".
struct ClipPolygon {
  static constexpr int kMostCorners = 3 + ClipVolume::kPlanes;

  DVec3 lists[2][kMostCorners];  // each plane reads one and writes the other
  int current = 0, count = 3;

  TL_INLINE DVec3& operator[](int corner) { return lists[current][corner]; }

  /// `planes` has a bit for each plane that a corner may lie outside of.
  TL_NOINLINE void clip(const ClipVolume volume, u32 planes) {
    TL_UNROLL
    for (int plane = 0; plane < ClipVolume::kPlanes; ++plane) {
      if (!(planes >> plane & 1) || count == 0) continue;
      const DVec3* from = lists[current];
      DVec3* to = lists[current ^= 1];
      DVec3 before = from[count - 1];
      bool was_out = volume.distance(before, plane) < 0;
      int kept = 0;
      // Each plane adds at most one corner; the tests of `kept` only guard against rounding in degenerate
      // polygons.
      TL_NO_UNROLL
      for (int i = 0, end = count; i < end; ++i) {
        const DVec3 corner = from[i];
        const bool is_out = volume.distance(corner, plane) < 0;
        if (is_out != was_out && kept < kMostCorners)
          to[kept++] = volume.crossing(is_out ? before : corner, is_out ? corner : before, plane);
        if (!is_out && kept < kMostCorners) to[kept++] = corner;
        before = corner;
        was_out = is_out;
      }
      count = kept;
    }
  }
};

class Clipper {
 public:
  TL_INLINE Clipper(const Draw& draw, const Canvas& canvas)
      : canvas_(canvas),
        projector_(draw.projector()),
        guard_band_(draw.viewpoint, canvas, Vec2(ClipVolume::kGuardBand)),
        // A little narrower, so that what floats find inside this, doubles find inside that.
        safe_band_(draw.viewpoint, canvas, Vec2(ClipVolume::kGuardBand - 1024)),
        sheet_(draw.viewpoint, canvas, Vec2(canvas.width, canvas.height) * 0.5f + 1.0f) {}

  /// Calls emit(ScreenTriangle) for each piece that `facing` keeps and that has a pixel centre in its box.
  template <class Emit>
  TL_INLINE void clip(const Cluster& cluster, u32 triangle, Facing facing, u32 id, Emit emit) const {
    const auto corner = [&](int i) {
      return projector_.to_clip.point(cluster.positions[corner_of(triangle, i)]);
    };
    const Vec3 a = corner(0), b = corner(1), c = corner(2);
    if (sheet_.planes_outside(a) & sheet_.planes_outside(b) & sheet_.planes_outside(c)) return;

    const auto snap = [&](Vec3 p) { return projector_.snap(p); };
    const auto finish = [&](ScreenTriangle t) {
      const i64 area = double_area<i64>(t);
      if (facing.keeps(area) && !pixel_box(t, canvas_).is_empty())
        emit(area > 0 ? t : ScreenTriangle{t.a, t.c, t.b, id});
    };
    const u32 crossed =
        safe_band_.planes_outside(a) | safe_band_.planes_outside(b) | safe_band_.planes_outside(c);
    if (!crossed) {
      finish({snap(a), snap(b), snap(c), id});
      return;
    }
    ClipPolygon polygon;
    polygon[0] = a;
    polygon[1] = b;
    polygon[2] = c;
    polygon.clip(guard_band_, crossed);
    for (int i = 2; i < polygon.count; ++i)
      finish({snap(polygon[0]), snap(polygon[i - 1]), snap(polygon[i]), id});
  }

 private:
  const Canvas& canvas_;
  Projector projector_;
  ClipVolume guard_band_, safe_band_, sheet_;
};

}  // namespace twinlight
