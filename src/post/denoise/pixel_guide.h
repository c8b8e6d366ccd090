// What the denoiser knows about a pixel, beside its colour.
#pragma once

#include "core/math.h"

namespace twinlight {

/// The surface that one sample sees.
struct GuideSample {
  static constexpr float kLittleTrust = 1e-3f;

  Vec3 exact = {0, 0, 0};  // the part of the radiance that has no noise, such as a background's
  float share = 0;         // 1 if there is a rest, which a surface reflects
  float trust = 0;         // in what follows: 1, or little if the sample took an unusual way
  Vec3 albedo = {0, 0, 0}, normal = {0, 0, 0};
  float depth = 0;  // in units of a pixel's width at that depth
};

/// Means over the samples so far. The filter works on *light*: the noisy radiance, divided by the albedo so
/// that it holds no texture.
struct alignas(16) PixelGuide {
  Vec3 exact = {0, 0, 0};
  float share = 0;
  // These three are weighted by trust.
  Vec3 albedos = {0, 0, 0};
  float trust = 0;
  Vec3 normals = {0, 0, 0};
  float depths = 0;
  // As they were when the number of samples was last a power of two.
  Vec3 earlier_light = {0, 0, 0};
  float earlier_variance = 0;

  TL_INLINE void add(const GuideSample& sample, float weight) {
    exact = lerp(exact, sample.exact, weight);
    share = lerp(share, sample.share, weight);
    trust = lerp(trust, sample.trust, weight);
    albedos = lerp(albedos, sample.albedo * sample.trust, weight);
    normals = lerp(normals, sample.normal * sample.trust, weight);
    depths = lerp(depths, sample.depth * sample.trust, weight);
  }

  /// Follows each sample. Sobol samples are stratified in runs of 2^k, so their spread would overstate the
  /// noise. How far the mean moves while their number doubles does not.
  TL_INLINE void follow(Vec3 radiance, u32 samples) {
    if (count_bits(samples) != 1) return;
    const Vec3 now = light(radiance);
    const float moved = samples == 1 ? 0 : length_squared(now - earlier_light);
    earlier_variance = samples <= 2 ? moved : lerp(moved, earlier_variance / 2, kMemory);
    earlier_light = now;
  }

  /// Of light(), summed over the channels. One sample gives 0.
  TL_INLINE float variance(Vec3 radiance, u32 samples) const {
    return earlier_variance * (float(1u << highest_bit(samples)) / float(samples)) +
           length_squared(light(radiance) - earlier_light);
  }

  /// Premultiplied by the share.
  TL_INLINE Vec3 albedo() const { return albedos * (share * per_trust()); }
  TL_INLINE Vec3 normal() const { return normals * per_trust(); }
  TL_INLINE float depth() const { return depths * per_trust(); }

  /// `radiance` is the pixel's mean.
  TL_INLINE Vec3 light(Vec3 radiance) const {
    constexpr float kBrightest = 1e15f;  // its square still fits a float
    if (!(share > 0)) return Vec3(0);
    return min_of(max_of((radiance - exact) / albedo(), Vec3(0)), Vec3(kBrightest));
  }

 private:
  static constexpr float kMemory = 0.5f;

  TL_INLINE float per_trust() const { return trust > 0 ? 1 / trust : 0; }
};

}  // namespace twinlight
