// Shading one element where some of a pixel's samples see it.
#pragma once

#include "post/film.h"
#include "raster/lighting/lighting.h"
#include "shading/filtered_textures.h"

namespace twinlight {

struct Fragment {
  Vec3 color, albedo;
  bool is_unlit;
  float opacity = 1;
  Vec3 transmitted = {0, 0, 0};  // the share of the light from behind that glass lets through
};

struct FragmentShader {
  SceneView scene;
  FilteredTextures::Sampler sampler;
  Lighting lighting;
  float footprint_scale;  // the side of what one shaded point stands for, in pixels
  float wireframe_width;
  bool wants_color;

  /// The flags leave out code that a scene does not need, and with it the registers that it would take.
  template <bool kHasLights, bool kSeeThrough>
  TL_INLINE Fragment shade(u32 id, const View& view, int view_index, Vec2 pixel) const {
    const Element element(scene, id);
    const Triangle triangle = element.in_world(scene);
    const PixelRay ray = view.ray_through(pixel);
    const PixelHit hit = meet(triangle, element.primitive(scene).topology, view, ray);
    const Footprint& on = hit.footprint;
    const SurfacePoint<FilteredTextures::Sampler> point = {
        scene, sampler, element, {on.at, on.per_x * footprint_scale, on.per_y * footprint_scale}};
    const Vec3 to_viewer = -unit(ray.direction);
    const Surface surface = point.surface(triangle, to_viewer);

    Fragment fragment = {surface.base_color, surface.base_color, surface.is_unlit};
    if (kSeeThrough && surface.material->alpha_mode == AlphaMode::blend)
      fragment.opacity = opacity_at(scene, element, on.at);
    if (!surface.is_unlit && wants_color) {
      Bsdf bsdf(surface, to_viewer, scene.albedo_table);
      // Glass tints what lies behind it, and neither bends nor blurs it.
      if (kSeeThrough) bsdf.base_albedo -= fragment.transmitted = bsdf.base_albedo * surface.transmission;
      fragment.color =
          surface.emission + lighting.image.reflected(bsdf, surface.roughness) * surface.occlusion;
      if constexpr (kHasLights) {
        const Vec3 position = interpolate(triangle.v[0], triangle.v[1], triangle.v[2], on.at),
                   up = surface.geometric_normal;
        const Receiver receiver = {
            position + up * (lighting.shadows.are_on() ? point.bulge(triangle, up) : 0), up};
        fragment.color +=
            lighting.direct(bsdf, surface.smooth_normal, {position, receiver, view_index, hit.depth});
      }
      fragment.color = min_of(max_of(fragment.color, Vec3(0)), Vec3(1e30f));  // which also removes any NaN
    }
    if (wireframe_width > 0 && element.primitive(scene).topology == Topology::triangles)
      add_wire(on, fragment);
    return fragment;
  }

  /// Bærentzen et al. 2006, "Single-Pass Wireframe Rendering". Dark on light surfaces, and light on dark
  /// ones.
  TL_INLINE void add_wire(const Footprint& on, Fragment& fragment) const {
    const auto pixels = [](float weight, float per_x, float per_y) {
      return weight * inverse_sqrt(square(per_x) + square(per_y));
    };
    const float to_edge =
        min_of(min_of(pixels(on.at.x, on.per_x.x, on.per_y.x), pixels(on.at.y, on.per_x.y, on.per_y.y)),
               pixels(1 - on.at.x - on.at.y, on.per_x.x + on.per_x.y, on.per_y.x + on.per_y.y));
    const float half = wireframe_width / 2,
                cover = saturate(min_of(to_edge + 0.5f, half) - max_of(to_edge - 0.5f, -half));
    fragment.color = lerp(fragment.color, Vec3(luminance(fragment.albedo) > 0.04f ? 0 : 0.6f), cover);
    fragment.opacity = lerp(fragment.opacity, 1.0f, cover);
    fragment.transmitted *= 1 - cover;
  }
};

}  // namespace twinlight
