// The environment, blurred for each roughness: the first sum of Karis 2013, "Real Shading in Unreal Engine
// 4".
#pragma once

#include "compute/grid_buffer.h"
#include "shading/bsdf.h"

namespace twinlight {

/// Level k is for roughness (k + 1) / kLevels. At roughness 1 the blur is the cosine, so the last level also
/// gives irradiance. Each is an octahedral map (Engelhardt and Dachsbacher 2008, "Octahedron Environment
/// Maps") with samples on its very border, so a look-up needs neither trigonometry nor wrapping.
struct ImageLight {
  static constexpr int kLevels = 6;
  static constexpr int kSharpSide = 97, kSoftSide = 49, kDullSide = 33;

  ColorGrid levels;  // one below another; empty if the environment is the same everywhere
  EnvironmentMap sharp;

  template <class Int>
  static TL_INLINE Int side_of(Int level) {
    return select(level == 0, Int(kSharpSide), select(level == 1, Int(kSoftSide), Int(kDullSide)));
  }
  template <class Int>
  static TL_INLINE Int first_row_of(Int level) {
    return select(level < 2, level * kSharpSide, (level - 2) * kDullSide + (kSharpSide + kSoftSide));
  }

  /// Turns the lower half of the octahedron outwards, or back.
  template <Real F>
  static TL_INLINE Vec2Of<F> folded(Vec2Of<F> p) {
    return {with_sign(1 - abs_of(p.y), p.x), with_sign(1 - abs_of(p.x), p.y)};
  }

  /// From 0 to 1, for a direction of any length.
  template <Real F>
  static TL_INLINE Vec2Of<F> place_of(Vec3Of<F> direction) {
    const Vec3Of<F> size = abs_of(direction);
    const Vec2Of<F> p = Vec2Of<F>(direction.x, direction.z) * (1 / (size.x + size.y + size.z));
    const Vec2Of<F> place = select(direction.y < 0, folded(p), p) * 0.5f + 0.5f;
    return {saturate(place.x), saturate(place.y)};
  }

  template <Real F>
  TL_INLINE Vec3Of<F> blurred(IntOf<F> level, Vec2Of<F> place) const {
    const F last = to_float(side_of(level)) - 1.0001f;
    return levels.color_at(Vec2Of<F>(place.x * last, place.y * last + to_float(first_row_of(level))));
  }

  /// The mean radiance under a cosine lobe.
  template <Real F>
  TL_INLINE Vec3Of<F> around(Vec3Of<F> axis) const {
    return levels.entries ? blurred(kLevels - 1, place_of(axis)) : Vec3Of<F>(sharp.texels[0]);
  }

  template <Real F>
  TL_INLINE Vec3Of<F> reflected(const BsdfOf<F>& bsdf) const {
    if (!levels.entries) return (bsdf.base_albedo + bsdf.specular_albedo) * sharp.texels[0];
    // A rough lobe leans from the mirror direction towards the normal. Lagarde and de Rousiers 2014, "Moving
    // Frostbite to Physically Based Rendering", listing 22.
    const F smoothness = 1 - bsdf.alpha;
    const Vec3Of<F> normal =
        bsdf.grain.exists() ? bsdf.grain.bent_normal(bsdf.specular_normal, bsdf.out) : bsdf.specular_normal;
    const Vec3Of<F> peak =
        lerp(normal, mirrored(bsdf.out, normal), smoothness * (sqrt_of(smoothness) + bsdf.alpha));
    const Vec2Of<F> place = place_of(peak);
    const F scaled = bsdf.roughness * (kLevels - 0.0001f);
    const IntOf<F> level = to_int(scaled);
    const MaskOf<F> is_sharp = level == 0;
    Vec3Of<F> sharper = blurred(max_of(level - 1, IntOf<F>(0)), place);
    if (any(is_sharp)) sharper = select(is_sharp, sharp.radiance(unit(peak)), sharper);
    const Vec3Of<F> specular =
        lerp(sharper, blurred(level, place), select(is_sharp, square(scaled), scaled - to_float(level)));
    return bsdf.specular_albedo * specular + bsdf.base_albedo * blurred(kLevels - 1, place_of(bsdf.normal));
  }
};

/// The levels of an ImageLight.
GridBuffer blur_environment(Device& device, const EnvironmentMap& environment);

}  // namespace twinlight
