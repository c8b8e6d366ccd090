// What a path carries from one stage to the next.
#pragma once

#include "core/sampler.h"
#include "trace/light_sample.h"

namespace twinlight {

/// Passing this many panes uses up none of a path's bounces.
inline constexpr u32 kFreePanes = 8;

/// Goes with a ray whose direction is of unit length, and whose tag is the path's number.
template <Real F>
struct alignas(kRecordAlignment<F>) PathStateOf {
  using Word = WordOf<F>;
  static constexpr u32 kGlossMask = (1 << kGlossBits) - 1;

  Vec3Of<F> throughput;
  F density;  // per solid angle, of the ray's direction
  // The last surface that sampled the lights. It lies behind the ray's origin if a pane is in between.
  Vec3Of<F> receiver_normal;
  Word receiver;  // that distance, with its gloss in place of the last bits
  SamplerOf<F> sampler;
  Word cone;   // two bfloat16
  Word glass;  // see below

  TL_INLINE F beyond_receiver() const { return float_from(IndexOf<F>(receiver & ~kGlossMask)); }
  TL_INLINE IndexOf<F> receiver_gloss() const { return IndexOf<F>(receiver & kGlossMask); }

  /// Its width at the ray's origin, and its growth per unit of distance.
  static TL_INLINE Word cone_of(F width, F spread) {
    return (Word(bits_of(width)) & 0xffff0000u) | Word(bits_of(spread)) >> 16;
  }
  TL_INLINE F cone_spread() const { return float_from(IndexOf<F>(cone << 16)); }
  TL_INLINE F cone_width_at(F t) const {
    return float_from(IndexOf<F>(cone & 0xffff0000u)) + cone_spread() * t;
  }

  /// How many it has passed, up to kFreePanes.
  TL_INLINE IntOf<F> panes() const { return IntOf<F>(glass & 255u); }
  TL_INLINE void pass_pane(float t) {
    receiver = ((bits_of(beyond_receiver() + t) + kGlossMask / 2) & ~kGlossMask) | receiver_gloss();
    glass += panes() < int(kFreePanes);
  }
  /// The material of the solid that the ray is in, or kNone.
  TL_INLINE u32 volume() const { return (glass >> 8) - 1; }
  TL_INLINE void set_volume(u32 material) { glass = (material + 1) << 8 | panes(); }
};
using PathState = PathStateOf<float>;

template <Real F>
struct alignas(kRecordAlignment<F>) ShadowStateOf {
  Vec3Of<F> signed_light;                   // red is negated if the ray passes any glass, and not only panes
  IndexOf<F> first_glass = IndexOf<F>(-1);  // the id of a triangle whose tint is in the light, or kNone

  static TL_INLINE ShadowStateOf of(Vec3Of<F> light, MaskOf<F> passes_any_glass) {
    return {{with_sign(light.x, F(select(passes_any_glass, -1.0f, 1.0f))), light.y, light.z}};
  }
  /// That the path gains unless the ray is blocked.
  TL_INLINE Vec3 light() const { return abs_of(signed_light); }
  TL_INLINE bool passes_any_glass() const { return bits_of(signed_light.x) >> 31; }
};
using ShadowState = ShadowStateOf<float>;

enum class Coverage : u32 { none, lit, unlit };

struct alignas(16) PathResult {
  Vec3 radiance;
  Coverage coverage;
};

}  // namespace twinlight
