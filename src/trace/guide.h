// What a path notes about the surfaces that it sees, beside their light.
#pragma once

#include "shading/surface.h"

namespace twinlight {

/// One vertex of a path, as far as guides care.
struct GuideVertex {
  u32 path;
  u32 step;                // 0 for the camera ray's hit
  float arriving_density;  // of the ray's direction: infinite from the camera, and vast from a mirror
  Vec3 throughput;
  float distance;  // along this ray
  Vec3 direction;  // of this ray
};

/// For the denoiser: the first surface on a path that is neither a mirror nor clear glass.
struct alignas(16) PathGuide {
  enum class Kind : u8 {
    exact,   // there is none, and the path's light has no noise
    found,   // it is this one
    mirror,  // it lies behind this one, unless the path went another way
    glass,
  };
  static constexpr float kNormalSteps = 127;
  static constexpr u32 kMostSteps = 15;

  Vec3 albedo;     // times the tints on the way
  float distance;  // what lies behind the first hit counts half, so that the outlines of both show
  Vec3 emission;   // of the camera ray's hit
  int x : 8, y : 8, z : 8;
  Kind kind : 3;
  u32 step : 4;
  u32 is_certain : 1;  // whether it is a perfect mirror that the camera sees

  TL_INLINE Vec3 normal() const { return Vec3(x, y, z) * (1 / kNormalSteps); }
  TL_INLINE void set_normal(Vec3 normal) {
    normal *= kNormalSteps;
    x = round_to_int(normal.x);
    y = round_to_int(normal.y);
    z = round_to_int(normal.z);
  }
};

/// What guides need of a surface.
template <Real F>
struct SeenSurfaceOf {
  Vec3Of<F> base_color, emission, normal;
  F metallic, roughness, transmission, clearcoat;
  F gloss;  // the share of light that a black dielectric still reflects

  static TL_INLINE SeenSurfaceOf of(const SurfaceOf<F>& s) {
    return {
        s.base_color, s.emission,     s.normal,    s.metallic,
        s.roughness,  s.transmission, s.clearcoat, largest(s.reflectance) * s.specular * (1 - s.metallic)};
  }
};
using SeenSurface = SeenSurfaceOf<float>;

/// Arrays with an entry for each path of a wave.
struct Guides {
  Vec3* albedos;     // null if the film wants none
  PathGuide* paths;  // null unless the frame is denoised

  /// Whether the end of a ray with this density may need noting.
  template <Real F>
  TL_INLINE MaskOf<F> follow(u32 step, F arriving_density) const {
    return everywhere<F>(paths || (albedos && step == 0)) && arriving_density > kSharpDensity;
  }

  /// Is called at each of those vertices of a path, in order.
  TL_INLINE void note(const GuideVertex& vertex, const SeenSurface& surface, bool is_unlit) const {
    if (albedos && vertex.step == 0) albedos[vertex.path] = surface.base_color;
    PathGuide guide;
    if (!leads_to(vertex, guide)) return;
    if (vertex.step == 0) guide.emission = vertex.throughput * surface.emission;
    guide.albedo = albedo_seen(vertex, guide, is_unlit ? surface.base_color : albedo_of(surface));
    guide.distance += vertex.step == 0 ? vertex.distance : vertex.distance / 2;
    guide.set_normal(surface.normal);
    guide.kind = is_unlit ? end_of(guide) : kind_of(surface);
    guide.step = vertex.step;
    guide.is_certain = vertex.step == 0 && surface.roughness <= kPerfectRoughness && surface.metallic == 1 &&
                       surface.clearcoat == 0;
    paths[vertex.path] = guide;
  }

  /// Likewise where the ray leaves the scene.
  TL_INLINE void note_miss(const GuideVertex& vertex) const {
    if (albedos && vertex.step == 0) albedos[vertex.path] = Vec3(0);
    PathGuide guide;
    if (!leads_to(vertex, guide)) return;
    guide.albedo = albedo_seen(vertex, guide, Vec3(1));
    guide.set_normal(-vertex.direction);
    guide.kind = end_of(guide);
    paths[vertex.path] = guide;
  }

 private:
  using Kind = PathGuide::Kind;
  static constexpr float kSharpRoughness = 0.1f, kPerfectRoughness = 0.04f;
  static constexpr float kCoatReflectance = 0.04f;
  static constexpr float kSharpDensity = 1;  // no diffuse ray has this much

  // Whether the guide so far goes on to this vertex.
  TL_INLINE bool leads_to(const GuideVertex& vertex, PathGuide& guide) const {
    if (!paths || vertex.step > PathGuide::kMostSteps) return false;
    if (vertex.step == 0) {
      guide = {.is_certain = true};
      return true;
    }
    guide = paths[vertex.path];
    if (guide.step + 1u != vertex.step) return false;
    return guide.kind == Kind::mirror ||
           (guide.kind == Kind::glass && dot(vertex.direction, guide.normal()) < 0);
  }

  static TL_INLINE Kind end_of(const PathGuide& guide) {
    return guide.is_certain ? Kind::exact : Kind::found;
  }

  static TL_INLINE Kind kind_of(const SeenSurface& surface) {
    constexpr float kMostly = 0.8f;
    if (surface.roughness > kSharpRoughness) return Kind::found;
    if (surface.metallic > kMostly) return Kind::mirror;
    return surface.transmission * (1 - surface.metallic) > kMostly ? Kind::glass : Kind::found;
  }

  // Roughly.
  static TL_INLINE Vec3 albedo_of(const SeenSurface& surface) {
    return lerp(surface.base_color, Vec3(1),
                min_of(surface.gloss + kCoatReflectance * surface.clearcoat, 1.0f));
  }

  // Glass adds its reflection to what shows through it.
  static TL_INLINE Vec3 albedo_seen(const GuideVertex& vertex, const PathGuide& before, Vec3 albedo) {
    // Dispersion gives each path one colour, which is noise and no tint.
    const Vec3 share = vertex.throughput;
    const float all = share.x + share.y + share.z;
    return (largest(share) == all ? Vec3(all / 3) : share) * albedo +
           (before.kind == Kind::glass ? kCoatReflectance : 0);
  }
};

}  // namespace twinlight
