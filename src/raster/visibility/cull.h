// Decides from its bounds alone how a cluster is drawn, if at all.
#pragma once

#include "raster/visibility/draw.h"

namespace twinlight {

enum class ClusterClass : u8 {
  culled,
  fine,    // needs no clipping, has no triangle longer than kMaxSpanSide, and is little work
  coarse,  // anything else
};

/// A sphere of an object, in view space.
struct SeenSphere {
  Vec3 center;
  float distance, radius;

  TL_INLINE SeenSphere(const Extent& sphere, const Draw& draw)
      : center(draw.to_view.point(sphere.center)),
        distance(length(center)),
        radius(fused(sphere.radius, draw.object.stretch, distance * 4e-7f)) {}  // the transform rounds

  /// An upper bound on pixels per unit of length anywhere inside, if all of it lies beyond the near plane.
  /// Distance over depth accounts for the stretch towards the picture's edges.
  TL_INLINE float magnification(const Viewpoint& viewpoint) const {
    const float focal = max_of(viewpoint.focal.x, viewpoint.focal.y),
                per_depth = reciprocal(center.z - radius);
    return viewpoint.is_orthographic ? focal : focal * ((distance + radius) * per_depth) * per_depth;
  }
};

/// Tested in the object's own space, where the cone keeps its shape under any transform. The eye is a
/// homogeneous point there: an orthographic one lies at infinity.
TL_INLINE bool faces_away(const ClusterBounds& bounds, const Draw& draw) {
  const Viewpoint& viewpoint = draw.viewpoint;
  const Vec3 from_eye =
      viewpoint.is_orthographic ? viewpoint.axes.z : draw.object.to_world.translation - viewpoint.eye;
  const float weight = viewpoint.is_orthographic ? 0 : draw.object.determinant;
  const Vec3 sight = bounds.sphere.center * weight + draw.object.to_object.to_local(from_eye);
  return dot(sight, bounds.cone_axis) >
         fused(bounds.cone_cutoff, length(sight), bounds.sphere.radius * weight);
}

TL_INLINE ClusterClass classify(const ClusterBounds& bounds, const Draw& draw, const Canvas& canvas) {
  if (!bounds.is_double_sided && !draw.shows_all_backs && faces_away(bounds, draw))
    return ClusterClass::culled;
  const Viewpoint& viewpoint = draw.viewpoint;
  const SeenSphere sphere(bounds.sphere, draw);
  if (sphere.center.z + sphere.radius < viewpoint.near || sphere.center.z - sphere.radius > viewpoint.far)
    return ClusterClass::culled;
  if (sphere.center.z - sphere.radius <= viewpoint.near) return ClusterClass::coarse;

  // One test drops what is off screen and what falls between pixels: is the nearest pixel centre in reach?
  const float magnification = sphere.magnification(viewpoint);
  const Vec2 scale = viewpoint.focal * (viewpoint.is_orthographic ? 1 : reciprocal(sphere.center.z));
  const auto to_pixel = [](float at, int size) { return clamp_to(rintf(at), 0.0f, float(size - 1)) - at; };
  const Vec2 gap(to_pixel(fused(sphere.center.x, scale.x, viewpoint.center.x), canvas.width),
                 to_pixel(fused(sphere.center.y, scale.y, viewpoint.center.y), canvas.height));
  constexpr float kSnapping = 2.0f / kSubpixels;
  if (dot(gap, gap) > square(fused(sphere.radius, magnification, kSnapping))) return ClusterClass::culled;

  return magnification * draw.object.stretch <= bounds.fine_limit ? ClusterClass::fine : ClusterClass::coarse;
}

/// False for a distant object, whose clusters the search for coarse ones then need not look at.
TL_INLINE bool may_have_coarse_clusters(const GroupBounds& group, const Draw& draw) {
  const SeenSphere sphere(group.sphere, draw);
  return sphere.center.z - sphere.radius <= draw.viewpoint.near ||
         !(sphere.magnification(draw.viewpoint) * draw.object.stretch * group.largest_grain < 1);
}

}  // namespace twinlight
