// What a scheduler is asked to draw, and the way from an object's vertices to one sheet.
#pragma once

#include "raster/visibility/screen_triangle.h"
#include "shading/scene_view.h"

namespace twinlight {

/// Up to 32 consecutive clusters of one object.
struct alignas(16) ClusterRun {
  u32 object, first, end;
  u32 group;
};

/// A share of an object's group, in which to look for coarse clusters: first, first + stride and so on, below
/// end. Neighbouring clusters tend to be alike, so striding spreads the work.
struct alignas(16) CoarseRun {
  u32 object, first, end, stride;
  u32 group;
};

/// Which faces are drawn, by the sign of their area on the screen.
struct Facing {
  bool positive, negative;

  template <class Int>
  TL_INLINE bool keeps(Int area) const {
    return (positive & (area > 0)) | (negative & (area < 0));
  }
};

/// From an object's space to a sheet. In between lies clip space: view space with x and y scaled so that,
/// divided by depth, they are subpixels from the principal point.
struct Projector {
  Affine to_clip;
  Vec2 center;  // in subpixels
  float far;
  bool is_orthographic;

  TL_INLINE Projector(const Affine& to_view, const Viewpoint& viewpoint)
      : center(viewpoint.center * float(kSubpixels)),
        far(viewpoint.far),
        is_orthographic(viewpoint.is_orthographic) {
    const Vec2 scale = viewpoint.focal * float(kSubpixels);
    to_clip = {to_view.x * scale.x, to_view.y * scale.y, to_view.z, to_view.translation * Vec3(scale, 1)};
  }

  /// From clip space, for a point within the guard band.
  template <Real F>
  TL_INLINE ScreenPoint<F> snap(Vec3Of<F> p) const {
    const F scale = is_orthographic ? F(1.0f) : reciprocal(p.z);
    const auto snapped = [&](F at, float middle) { return round_to_int(fused(at, scale, F(middle))); };
    return {snapped(p.x, center.x), snapped(p.y, center.y), is_orthographic ? far - p.z : scale};
  }

  /// From the object's space.
  template <Real F>
  TL_INLINE ScreenPoint<F> project(Vec3Of<F> p) const {
    return snap(to_clip.point(p));
  }
};

/// One object seen from one viewpoint.
struct Draw {
  PlacedObject object;
  Viewpoint viewpoint;
  Affine to_view;
  bool shows_all_backs;

  TL_INLINE Draw(const PlacedObject* placed, const Viewpoint* from, bool two_sided)
      : object(load_constant(placed)), viewpoint(load_constant(from)), shows_all_backs(two_sided) {
    const Affine& to_world = object.to_world;
    const Basis& axes = viewpoint.axes;
    to_view = {to_world.transposed(axes.x), to_world.transposed(axes.y), to_world.transposed(axes.z),
               axes.to_local(to_world.translation - viewpoint.eye)};
  }

  TL_INLINE Projector projector() const { return {to_view, viewpoint}; }
  TL_INLINE Facing facing(bool is_double_sided) const {
    const bool both = shows_all_backs || is_double_sided;
    return {both || !object.is_mirrored, both || object.is_mirrored};
  }
};

/// All clusters of one solidity, of all objects. Each of the two arrays covers them all.
struct RunList {
  const ClusterRun* runs = nullptr;
  u32 run_count = 0;
  const CoarseRun* coarse_runs = nullptr;
  u32 coarse_run_count = 0;
  u64 cluster_count = 0;

  bool operator==(const RunList&) const = default;
};

/// Draws every run on every sheet.
struct DrawList {
  Canvas canvas;
  ClusterView clusters;
  const PlacedObject* objects;
  RunList work;
  bool two_sided;

  TL_INLINE Draw draw(u32 object, u32 sheet) const {
    return {objects + object, canvas.viewpoints + sheet, two_sided};
  }
};

}  // namespace twinlight
