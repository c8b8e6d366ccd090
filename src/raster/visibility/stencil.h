// Where on a sheet an element shows, for materials with an alpha. All that depends only on the element is
// worked out once, which leaves a fragment a few multiplications and one look-up.
#pragma once

#include "shading/element.h"

namespace twinlight {

struct Stencil {
  // The weights of the second and third corners are x / z and y / z of a vector that is linear across the
  // sheet. Olano and Greer 1997, "Triangle Scan Conversion using 2D Homogeneous Coordinates".
  Vec3 per_x, per_y, at_origin;
  AlphaRamp<float> alpha;
  float least_alpha;
  u32 id;

  /// `least_opacity` is above 0.
  static TL_INLINE Stencil of(const SceneView& scene, u32 id, const View& view, float least_opacity,
                              bool glass_is_clear) {
    const Element element(scene, id);
    const Material& material = scene.materials[element.primitive(scene).material];
    if (glass_is_clear) least_opacity /= 1 - material.transmission;
    if (least_opacity > 1) return {.alpha = {.texture = kNone}, .least_alpha = kInfinity};
    const float of_opaque = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : -kInfinity;

    const Triangle triangle = element.in_world(scene);
    const bool has_area = element.primitive(scene).topology == Topology::triangles;
    const Vec3 offset = view.eye - triangle.v[0], edge1 = triangle.v[1] - triangle.v[0];
    // A line is the edge of a triangle that faces the eye.
    const Vec3 edge2 =
        has_area ? triangle.v[2] - triangle.v[0] : cross(edge1, view.is_orthographic ? view.axes.z : offset);
    // From pixel to pixel, a perspective ray turns and an orthographic one moves.
    const Vec3 fixed = view.is_orthographic ? -view.axes.z : offset, normal = accurate_cross(edge2, edge1);
    const Basis rows = {accurate_cross(edge2, fixed), has_area ? accurate_cross(fixed, edge1) : Vec3(0),
                        view.is_orthographic ? Vec3(0) : normal};
    const Vec3 per_x = rows.to_local(view.axes.x) * view.inverse_focal.x,
               per_y = rows.to_local(view.axes.y) * view.inverse_focal.y;
    const Vec3 at_center = with_component(rows.to_local(view.is_orthographic ? offset : view.axes.z), 2,
                                          dot(normal, view.axes.z));
    return {per_x,
            per_y,
            at_center - per_x * view.center.x - per_y * view.center.y,
            AlphaRamp<float>::of(scene, element),
            material.alpha_mode == AlphaMode::blend ? least_opacity : of_opaque,
            id};
  }

  TL_INLINE bool never_shows() const { return least_alpha == kInfinity; }

  template <Real F>
  TL_INLINE MaskOf<F> shows_at(const TextureView& textures, F x, F y) const {
    const auto plane = [&](float dx, float dy, float at) { return fused(F(dx), x, fused(F(dy), y, F(at))); };
    const F scale = 1 / plane(per_x.z, per_y.z, at_origin.z);
    const Vec2Of<F> weights(saturate(plane(per_x.x, per_y.x, at_origin.x) * scale),
                            saturate(plane(per_x.y, per_y.y, at_origin.y) * scale));
    return alpha.at(textures, weights) >= least_alpha;
  }
};

}  // namespace twinlight
