// One pass of the filter: Dammertz et al. 2010, "Edge-Avoiding À-Trous Wavelet Transform for fast Global
// Illumination Filtering", steered by variance as in Schied et al. 2017, "Spatiotemporal Variance-Guided
// Filtering". Unlike theirs, its weights are nearly the same both ways between two pixels, so that what one
// gives the other gains, and the picture keeps its brightness.
#pragma once

#include "post/denoise/planes.h"

namespace twinlight {

/// A neighbour's weight falls to 0 as its costs add up to 1. The numbers in this file are empirical;
/// `bench/run denoise` measures their effect.
struct FilterStep {
  int stride;        // between the 3 x 3 pixels
  float of_light;    // the cost of a squared difference in light, over its variance
  float of_shading;  // likewise for the difference that the normals lead one to expect
};

/// The last one wipes out the pattern that the strides leave.
inline constexpr FilterStep kFilterSteps[] = {{1, 0.012f, 0.02f}, {2, 0.1f, 0.02f}, {4, 0.1f, 0.02f},
                                              {8, 0.1f, 0.1f},    {16, 0.1f, 0.1f}, {3, 0.1f, 0.02f}};

/// With more samples, a pixel is surer that a neighbour's bright light is not its own.
struct Caution {
  float of_contrast;     // adds to of_light, where two lights differ by as much as their sum
  float neighbor_share;  // of the variance that a difference is measured by

  static Caution at(u32 samples) {
    const float ratio = min_of(1.2f * std::pow(float(samples), -0.15f), 1.0f);
    return {0.0076f * std::pow(float(min_of(samples, kMostSamples)), 0.85f), ratio / (1 + ratio)};
  }

 private:
  static constexpr u32 kMostSamples = 256;  // beyond, even a lone firefly would pass for a highlight
};

struct FilterPass {
  PlaneLayout layout;
  SurfacePlanes surfaces;
  const float* slopes;
  LightPlanes in, out;
  FilterStep step;
  Caution caution;

  TL_INLINE void operator()(int i, int row) const {
    const MaskOf<Run> exists = surfaces.exists_at(i);
    if (!any(exists)) return;
    const Center center = {in.at(i), surfaces.at(i), unpack_pair(load(slopes + i)), pooled_variance(i, row)};
    Vec3Of<Run> change(0.0f), taken(0.0f), offered(0.0f);
    Run weights = 0, variances = 0, independent_variances = 0;
    TL_UNROLL
    for (int k = 0; k < 8; ++k) {
      if (!has_neighbor(row, k)) continue;
      const NoisyLight<Run> other = in.at(neighbor(i, k));
      const GuideSurface<Run> surface = surfaces.at(neighbor(i, k));
      // Light counts as much as the albedo that shows it. The kernel is 1/2, 1, 1/2 along each axis.
      const Vec3Of<Run> offer = surface.albedo / (surface.albedo + center.surface.albedo + Run(1e-20f)) *
                                Run(k % 2 == 0 ? 1 : 0.5f);
      const Vec3Of<Run> take = offer * likeness(center, other, surface, k);
      change += take * (other.light - center.pixel.light);
      taken += take;
      offered += offer;
      const Run weight = (take.x + take.y + take.z) * (1 / 3.0f);
      weights += weight;
      variances += weight * other.variance;
      independent_variances += square(weight) * other.variance;
    }

    // Making up for all that was refused would lose light, and making up for none would leave edges noisy.
    constexpr float kNotMadeUp = 0.32f;
    const Vec3Of<Run> total = lerp(taken, offered, Run(kNotMadeUp)) + Run(1);
    const Run scale = 3 / (total.x + total.y + total.z), own = 1 - weights * scale;
    // After the first pass, neighbours share some of their noise.
    constexpr float kShared = 0.1f;
    const Run variance = lerp(square(own) * center.pixel.variance + square(scale) * independent_variances,
                              own * center.pixel.variance + scale * variances, kShared);
    out.set(i, NoisyLight<Run>{center.pixel.light + change / total, select(exists, variance, 0.0f)});
  }

 private:
  struct Center {
    NoisyLight<Run> pixel;
    GuideSurface<Run> surface;
    Vec2Of<Run> slope;
    Run pooled_variance;
  };

  TL_INLINE bool has_neighbor(int row, int k) const { return layout.has_row(row + ring_y(k) * step.stride); }
  TL_INLINE int neighbor(int i, int k) const {
    return i + (ring_y(k) * layout.pitch + ring_x(k)) * step.stride;
  }

  // Two pixels may both have missed the rare light that those around them have found.
  TL_INLINE Run pooled_variance(int i, int row) const {
    Run deviations = 0;
    TL_UNROLL
    for (int k = 0; k < 8; ++k)
      if (has_neighbor(row, k)) deviations += sqrt_of(load(in.variance + neighbor(i, k)));
    return square(deviations * (1 / 8.0f));
  }

  // From 0 to 1. Without noise it is 0, unless the lights are equal.
  TL_INLINE Run likeness(const Center& center, const NoisyLight<Run>& other, const GuideSurface<Run>& surface,
                         int k) const {
    constexpr float kOfNormal = 0.8f, kOfDepth = 0.26f, kGentleSlope = 0.34f, kPooled = 0.13f;
    const Vec3Of<Run> both = other.light + center.pixel.light;
    const Run level = square(both.x + both.y + both.z) + 1e-30f;
    const Run difference = length_squared(other.light - center.pixel.light);
    const Run turn = length_squared(surface.normal - center.surface.normal);
    const Run noise = 2 * lerp(center.pixel.variance, other.variance, caution.neighbor_share) +
                      kPooled * center.pooled_variance + 1e-30f;
    const Run of_light = difference * (step.of_light + caution.of_contrast * (difference / level)) +
                         step.of_shading * level * turn;

    const Vec2 offset = Vec2(ring_x(k), ring_y(k)) * float(step.stride);
    const Run off_plane =
        square(surface.depth - center.surface.depth - center.slope.x * offset.x - center.slope.y * offset.y);
    const Run of_depth = kOfDepth * off_plane / (off_plane + square(kGentleSlope) * dot(offset, offset));
    return square(max_of(1 - of_light / noise - kOfNormal * turn - of_depth, Run(0)));
  }
};

}  // namespace twinlight
