// A camera as kernels see it. View space has x right, y down and z forward. Pixel centres lie on integers.
#pragma once

#include "core/geometry.h"
#include "scene/camera.h"
#include "shading/angles.h"

namespace twinlight {

/// The direction is not of unit length: the parameter along it is depth.
template <Real F>
struct PixelRayOf {
  Vec3Of<F> origin, direction;
};
using PixelRay = PixelRayOf<float>;

struct alignas(16) View {
  Basis axes;  // of view space, in the world
  Vec3 eye;
  Vec2 focal;  // pixels per unit at depth 1, or at any depth if orthographic
  Vec2 center;
  Vec2 inverse_focal;
  u32 is_orthographic;
  float lens_radius, focus_distance;  // only paths use them

  /// `origin` is the place in the file's coordinates that the device calls zero.
  static View of(const Camera& camera, DVec3 origin, int width, int height) {
    const Intrinsics k = intrinsics_of(camera.projection, width, height);
    const DMat4& m = camera.to_world;
    return {{Vec3(m[0]), -Vec3(m[1]), -Vec3(m[2])},
            Vec3(DVec3(m[3]) - origin),
            Vec2(k.fx, k.fy),
            Vec2(k.cx, k.cy),
            Vec2(1 / k.fx, 1 / k.fy),
            std::holds_alternative<Orthographic>(camera.projection),
            camera.lens.focus_distance > 0 ? float(camera.lens.aperture / 2) : 0,
            float(camera.lens.focus_distance)};
  }

  /// The same field of view, with `factor` times the pixels.
  View scaled(Vec2 factor) const {
    View view = *this;
    view.focal *= factor;
    view.center = (center + 0.5f) * factor - 0.5f;
    view.inverse_focal /= factor;
    return view;
  }

  template <Real F = float>
  TL_INLINE PixelRayOf<F> ray_through(Vec2Of<F> pixel) const {
    const Vec2Of<F> slope = (pixel - center) * inverse_focal;
    const Vec3Of<F> aside = axes.x * slope.x + axes.y * slope.y;
    return is_orthographic ? PixelRayOf<F>{eye + aside, axes.z} : PixelRayOf<F>{eye, axes.z + aside};
  }

  /// A ray from a random point of the lens, which crosses the pinhole's ray in the plane of focus.
  template <Real F>
  TL_INLINE PixelRayOf<F> through_lens(const PixelRayOf<F>& pinhole, Vec2Of<F> random) const {
    const Vec2Of<F> on_lens = on_circle(random.x) * (sqrt_of(random.y) * lens_radius);
    const Vec3Of<F> aside = axes.x * on_lens.x + axes.y * on_lens.y;
    return {pinhole.origin + aside, pinhole.direction - aside * (1 / focus_distance)};
  }

  /// The width and height of a pixel at some depth, in scene units.
  template <Real F>
  TL_INLINE Vec2Of<F> pixel_size(F depth) const {
    return inverse_focal * (is_orthographic ? F(1.0f) : depth);
  }

  template <Real F>
  TL_INLINE F depth_of(Vec3Of<F> point) const {
    return dot(Vec3Of<F>(axes.z), point - eye);
  }
};

}  // namespace twinlight
