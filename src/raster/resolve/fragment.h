// Shading one element where some of a pixel's samples see it.
#pragma once

#include "post/film.h"
#include "raster/lighting/lighting.h"
#include "shading/filtered_textures.h"

namespace twinlight {

template <Real F>
struct FragmentOf {
  Vec3Of<F> color, albedo;
  Vec3Of<F> transmitted;  // the share of the light from behind that glass lets through
  F opacity;
  bool is_unlit;
};
using Fragment = FragmentOf<float>;

/// What a kernel can handle beside the environment. Each includes those before it.
enum class Features : u8 {
  none,
  punctual_lights,
  shadows,
  all,  // area lights, layered materials, wires and albedo
};

struct FragmentShader {
  SceneView scene;
  FilteredTextures::Sampler sampler;
  Lighting lighting;
  float footprint_scale;  // the side of what one shaded point stands for, in pixels
  float wireframe_width;
  bool wants_color;

  /// The parameters leave out code that a scene does not need, and with it the registers that it would take.
  template <Features kFeatures, bool kSeeThrough, Real F>
  TL_INLINE FragmentOf<F> shade(const ElementOf<F>& element, const View& view, int view_index,
                                Vec2Of<F> pixel) const {
    const TriangleOf<F> triangle = element.in_world(scene);
    const PixelRayOf<F> ray = view.ray_through(pixel);
    const PixelHit<F> hit = meet(triangle, element.primitive(scene).topology, view, ray);
    const FootprintOf<F>& on = hit.footprint;
    const SurfacePoint<FilteredTextures::Sampler, F> point = {
        scene, sampler, element, {on.at, on.per_x * footprint_scale, on.per_y * footprint_scale}};
    const Vec3Of<F> to_viewer = -unit(ray.direction);
    const SurfaceOf<F> surface = point.template surface<kFeatures == Features::all>(triangle, to_viewer);

    FragmentOf<F> fragment = {surface.base_color, surface.base_color, Vec3(0), 1.0f, surface.is_unlit};
    if (kSeeThrough && surface.material->alpha_mode == AlphaMode::blend)
      fragment.opacity = opacity_at(scene, element, on.at);
    if (!surface.is_unlit && wants_color) {
      LayeredBsdfOf<F> bsdf(surface, to_viewer, scene.albedo_table);
      // Glass tints what lies behind it, and neither bends nor blurs it.
      if (kSeeThrough) fragment.transmitted = bsdf.straight_through(surface);
      fragment.color = surface.emission;
      const bool has_shadows = kFeatures >= Features::shadows && lighting.shadows.are_on();
      TL_NO_UNROLL
      for (Vec3Of<F> up = surface.geometric_normal;; up = -up, bsdf.turn_over(surface)) {
        fragment.color += lighting.from_environment(bsdf) * surface.occlusion;
        if (kFeatures >= Features::punctual_lights && lighting.has_lights()) {
          const Vec3Of<F> position = interpolate(triangle.v[0], triangle.v[1], triangle.v[2], on.at);
          const LitPoint<F> lit = {
              {position, up, has_shadows ? point.bulge(triangle, up) : F(0.0f)}, view_index, has_shadows};
          fragment.color += lighting.from_punctual_lights(bsdf, lit);
          const auto from_areas = [&](const BsdfOf<F>& layer) {
            return lighting.from_area_lights(layer, lit);
          };
          if (kFeatures == Features::all && lighting.area_light_count > 0)
            fragment.color += bsdf.sum_over_layers(from_areas, true);
        }
        if (!bsdf.is_translucent) break;
      }
      fragment.color =
          min_of(max_of(fragment.color, Vec3Of<F>(0.0f)), Vec3Of<F>(1e30f));  // which also removes any NaN
    }
    if (kFeatures != Features::all)
      fragment.albedo = Vec3(0);
    else if (wireframe_width > 0 && element.primitive(scene).topology == Topology::triangles)
      add_wire(on, fragment);
    return fragment;
  }

  /// Bærentzen et al. 2006, "Single-Pass Wireframe Rendering". Dark on light surfaces, and light on dark
  /// ones.
  template <Real F>
  TL_INLINE void add_wire(const FootprintOf<F>& on, FragmentOf<F>& fragment) const {
    const auto pixels = [](F weight, F per_x, F per_y) {
      return weight * inverse_sqrt(square(per_x) + square(per_y));
    };
    const F to_edge =
        smallest(Vec3Of<F>(pixels(on.at.x, on.per_x.x, on.per_y.x), pixels(on.at.y, on.per_x.y, on.per_y.y),
                           pixels(1 - on.at.x - on.at.y, on.per_x.x + on.per_x.y, on.per_y.x + on.per_y.y)));
    const float half = wireframe_width / 2;
    const F cover = saturate(min_of(to_edge + 0.5f, half) - max_of(to_edge - 0.5f, -half));
    fragment.color =
        lerp(fragment.color, Vec3Of<F>(select(luminance(fragment.albedo) > 0.04f, 0.0f, 0.6f)), cover);
    fragment.opacity = lerp(fragment.opacity, F(1.0f), cover);
    fragment.transmitted *= 1 - cover;
  }
};

}  // namespace twinlight
