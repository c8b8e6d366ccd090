// What rays ask about the triangles that may let them pass. A split triangle can be asked about twice, so
// each answer follows from the path and the triangle alone.
#pragma once

#include "shading/glass.h"
#include "trace/nearest_level_sampler.h"
#include "trace/wave.h"

namespace twinlight {

/// A ray through the very edge of two triangles meets both, but must be dimmed once. They run along it in
/// opposite directions, and the one that runs towards the larger coordinates keeps it.
TL_INLINE bool is_left_to_neighbor(const SceneView& scene, const Element& element, Hit hit) {
  const int edge = hit.v == 0 ? 0 : hit.u + hit.v >= 1 - 0x1p-23f ? 1 : hit.u == 0 ? 2 : -1;
  if (edge < 0) return false;
  const Triangle triangle = element.in_world(scene);
  const Vec3 along = edge == 0   ? triangle.v[1] - triangle.v[0]
                     : edge == 1 ? triangle.v[2] - triangle.v[1]
                                 : triangle.v[0] - triangle.v[2];
  return component(along, largest_axis(abs_of(along))) < 0;
}

/// A blended surface stops a ray with the chance of its opacity.
struct StochasticAlpha {
  PathContext context;
  PathRange range;
  const Ray* rays;
  u32 stream;  // tells apart the rays of one path

  TL_NOINLINE bool operator()(u32 ray_index, Hit hit) const {
    const Element element(context.scene, hit.id);
    const float opacity = opacity_at(context.scene, element, {hit.u, hit.v});
    if (opacity == 0 || opacity == 1) return opacity == 1;
    return fraction(ray_index, hash(hit.id, stream)) < opacity &&
           !is_left_to_neighbor(context.scene, element, hit);
  }

  TL_INLINE float fraction(u32 ray_index, u32 draw) const {
    return range.start<float>(context, rays[ray_index].tag).sampler.fraction(draw);
  }
};

/// The same for shadow rays, which panes tint as well. Hybrid's soft lobes find no caustic, so for them all
/// glass lets the light straight through.
struct TintedShadows {
  static constexpr bool kIsLarge = true;

  StochasticAlpha alpha;
  ShadowState* shadows;

  TL_NOINLINE bool operator()(u32 ray_index, Hit hit) const {
    if (!alpha(ray_index, hit)) return false;
    ShadowState& shadow = shadows[ray_index];
    if (hit.id == shadow.first_glass) return false;
    Vec3 passing = passing_share(hit, alpha.rays[ray_index].direction, shadow.passes_any_glass());
    if (passing == Vec3(1)) return false;
    // There is room to remember one triangle. At further ones, each colour passes whole or not at all.
    if (shadow.first_glass == kNone)
      shadow.first_glass = hit.id;
    else
      passing = Vec3(glm::lessThan(Vec3(alpha.fraction(ray_index, ~hash(hit.id, alpha.stream))), passing));
    shadow.signed_light *= passing;
    return largest(shadow.light()) == 0;
  }

 private:
  TL_INLINE Vec3 passing_share(Hit hit, Vec3 direction, bool passes_any) const {
    const SceneView& scene = alpha.context.scene;
    const Element element(scene, hit.id);
    const Material& material = scene.materials[element.primitive(scene).material];
    if (!material.is_glass() || (material.has_volume() && !passes_any)) return Vec3(0);
    const CalledNearestLevelSampler textures = {scene.textures};
    const Surface surface =
        SurfacePoint<CalledNearestLevelSampler>(scene, textures, element, {{hit.u, hit.v}, {0, 0}, {0, 0}})
            .surface<true>(element.in_world(scene), -direction);
    if (material.has_volume() && !surface.is_front) return Vec3(surface.transmission > 0);
    const LayeredBsdf bsdf(surface, -direction, scene.albedo_table);
    if (!passes_any && !Glass(surface, bsdf, scene.albedo_table).is_pane()) return Vec3(0);
    return is_left_to_neighbor(scene, element, hit) ? Vec3(1) : bsdf.straight_through(surface);
  }
};

}  // namespace twinlight
