// The environment, blurred for each roughness: the first sum of Karis 2013, "Real Shading in Unreal Engine
// 4".
#pragma once

#include "compute/buffer.h"
#include "shading/bsdf.h"

namespace twinlight {

/// Level k is for roughness (k + 1) / kLevels. At roughness 1 the blur is the cosine, so the last level also
/// gives irradiance. Each is an octahedral map (Engelhardt and Dachsbacher 2008, "Octahedron Environment
/// Maps") with samples on its very border, so a look-up needs neither trigonometry nor wrapping.
struct ImageLight {
  static constexpr int kLevels = 6;
  static constexpr int kSharpSide = 97, kSoftSide = 49, kDullSide = 33;

  const Aligned<Vec4>* texels;  // null if the environment is the same everywhere
  EnvironmentMap sharp;

  static TL_INLINE constexpr int side_of(int level) {
    return level == 0 ? kSharpSide : level == 1 ? kSoftSide : kDullSide;
  }
  static TL_INLINE constexpr int start_of(int level) {
    if (level < 2) return level * kSharpSide * kSharpSide;
    return kSharpSide * kSharpSide + kSoftSide * kSoftSide + (level - 2) * kDullSide * kDullSide;
  }

  /// Turns the lower half of the octahedron outwards, or back.
  static TL_INLINE Vec2 folded(Vec2 p) {
    return {copysignf(1 - fabsf(p.y), p.x), copysignf(1 - fabsf(p.x), p.y)};
  }

  /// From 0 to 1, for a direction of any length.
  static TL_INLINE Vec2 place_of(Vec3 direction) {
    const Vec2 p =
        Vec2(direction.x, direction.z) * (1 / (fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z)));
    const Vec2 place = (direction.y < 0 ? folded(p) : p) * 0.5f + 0.5f;
    return {saturate(place.x), saturate(place.y)};
  }

  TL_INLINE Vec3 blurred(int level, Vec2 place) const {
    const int side = side_of(level);
    const Vec2 at = place * (float(side) - 1.0001f);
    const int x = int(at.x), y = int(at.y);
    const Aligned<Vec4>* corner = texels + (start_of(level) + y * side + x);
    const auto along = [&](int row) {
      return lerp(load_constant(corner + row).value, load_constant(corner + row + 1).value, at.x - float(x));
    };
    return lerp(along(0), along(side), at.y - float(y));
  }

  TL_INLINE Vec3 reflected(const Bsdf& bsdf, float roughness) const {
    if (!texels) return (bsdf.base_albedo + bsdf.specular_albedo) * sharp.texels[0];
    // A rough lobe leans from the mirror direction towards the normal. Lagarde and de Rousiers 2014, "Moving
    // Frostbite to Physically Based Rendering", listing 22.
    const float smoothness = 1 - bsdf.alpha;
    const Vec3 peak = lerp(bsdf.specular_normal, mirrored(bsdf.out, bsdf.specular_normal),
                           smoothness * (sqrtf(smoothness) + bsdf.alpha));
    const Vec2 place = place_of(peak);
    const float scaled = roughness * (kLevels - 0.0001f);
    const int level = int(scaled);
    const Vec3 specular = level == 0
                              ? lerp(sharp.radiance(unit(peak)), blurred(0, place), square(scaled))
                              : lerp(blurred(level - 1, place), blurred(level, place), scaled - float(level));
    return bsdf.specular_albedo * specular + bsdf.base_albedo * blurred(kLevels - 1, place_of(bsdf.normal));
  }
};

/// The texels of an ImageLight.
Buffer<Aligned<Vec4>> blur_environment(Device& device, const EnvironmentMap& environment);

}  // namespace twinlight
