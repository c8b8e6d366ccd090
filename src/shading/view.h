// A camera as kernels see it. View space has x right, y down and z forward. Pixel centres lie on integers.
#pragma once

#include "core/geometry.h"
#include "scene/camera.h"

namespace twinlight {

/// The direction is not of unit length: the parameter along it is depth.
struct PixelRay {
  Vec3 origin, direction;
};

struct alignas(16) View {
  Basis axes;  // of view space, in the world
  Vec3 eye;
  Vec2 focal;  // pixels per unit at depth 1, or at any depth if orthographic
  Vec2 center;
  Vec2 inverse_focal;
  u32 is_orthographic;

  /// `origin` is the place in the file's coordinates that the device calls zero.
  static View of(const Camera& camera, DVec3 origin, int width, int height) {
    const Intrinsics k = intrinsics_of(camera.projection, width, height);
    const DMat4& m = camera.to_world;
    return {{Vec3(m[0]), -Vec3(m[1]), -Vec3(m[2])},
            Vec3(DVec3(m[3]) - origin),
            Vec2(k.fx, k.fy),
            Vec2(k.cx, k.cy),
            Vec2(1 / k.fx, 1 / k.fy),
            std::holds_alternative<Orthographic>(camera.projection)};
  }

  TL_INLINE PixelRay ray_through(Vec2 pixel) const {
    const Vec2 slope = (pixel - center) * inverse_focal;
    const Vec3 aside = axes.x * slope.x + axes.y * slope.y;
    return is_orthographic ? PixelRay{eye + aside, axes.z} : PixelRay{eye, axes.z + aside};
  }

  /// The width and height of a pixel at some depth, in scene units.
  TL_INLINE Vec2 pixel_size(float depth) const {
    return is_orthographic ? inverse_focal : inverse_focal * depth;
  }

  TL_INLINE float depth_of(Vec3 point) const { return dot(axes.z, point - eye); }
};

}  // namespace twinlight
