// Before filtering: finds the noise that few samples cannot show, and tames fireflies.
#pragma once

#include "post/denoise/planes.h"

namespace twinlight {

/// A pixel is compared with the square of this radius around it.
inline constexpr int kFireflyRadius = 12;

/// The three largest of some numbers that are all above `floor`.
struct TopThree {
  Run first, second, third;

  explicit TL_INLINE TopThree(Run floor) : first(floor), second(floor), third(floor) {}
  TL_INLINE void add(Run x) {
    third = max_of(third, min_of(second, x));
    second = max_of(second, min_of(first, x));
    first = max_of(first, x);
  }
};

/// Guesses a pixel's variance from its neighbours, and gives 0 for slopes, edges and corners. Around those,
/// brightness rises and falls only once, and three neighbours are on the pixel's own side.
TL_INLINE Run variance_among_neighbors(const PlaneLayout& layout, const LightPlanes& lights,
                                       const SurfacePlanes& surfaces, int i, int row) {
  constexpr float kOfWiggle = 0.1f, kVast = 1e18f;
  const Run own = length(lights.at(i).light);
  TopThree highest(-kVast), lowest(-kVast);
  Run first = 0, last = 0, travel = 0, count = 0;
  TL_UNROLL
  for (int k = 0; k < 8; ++k) {
    if (!layout.has_row(row + ring_y(k))) continue;
    const int j = i + ring_y(k) * layout.pitch + ring_x(k);
    const MaskOf<Run> exists = surfaces.exists_at(j);
    const Run other = length(lights.at(j).light);
    highest.add(select(exists, other, -kVast));
    lowest.add(select(exists, -other, -kVast));
    travel += select(exists && count > 0, abs_of(other - last), 0.0f);
    first = select(count > 0, first, other);
    last = select(exists, other, last);
    count += select(exists, Run(1), 0.0f);
  }
  const Run wiggle = travel + abs_of(last - first) - 2 * (highest.first + lowest.first);
  const Run above = own - select(count == 8, highest.third, highest.second);
  const Run below = -own - select(count == 8, lowest.third, lowest.second);
  return select(count >= 2, kOfWiggle * square(wiggle) + square(max_of(max_of(above, below), Run(0))), 0.0f);
}

/// Spreading a rare, vast sample would leave a blot, so a pixel's deviation is held to a multiple of the
/// light around it. Light that many samples agree on is a highlight, and stays.
TL_INLINE NoisyLight<Run> without_firefly(const NoisyLight<Run>& pixel, Run most_deviation) {
  constexpr float kLoneSample = 0.4f;  // such a sample's variance is at least this share of its square
  const Run kept = min_of(most_deviation * inverse_sqrt(pixel.variance + 1e-30f), Run(1));
  const Run doubt = min_of(pixel.variance / (kLoneSample * length_squared(pixel.light) + 1e-30f), Run(1));
  return {pixel.light * (kept + (1 - kept) * (1 - doubt)), pixel.variance * square(kept)};
}

/// For the mean over each pixel's square, of the pixels that have a surface.
struct RowSums {
  float* brightness;  // of the pixel itself: light times albedo
  float *sums, *counts;
};

struct SumAlongRow {
  SurfacePlanes surfaces;
  RowSums rows;

  TL_INLINE void operator()(int i, int /*row*/) const {
    Run sum = 0, count = 0;
    TL_UNROLL
    for (int x = -kFireflyRadius; x <= kFireflyRadius; ++x) {
      sum += load(rows.brightness + i + x);
      count += select(surfaces.exists_at(i + x), Run(1), 0.0f);
    }
    store(rows.sums + i, sum);
    store(rows.counts + i, count);
  }
};

/// Also finds how depth changes from pixel to pixel.
struct SettleNoise {
  PlaneLayout layout;
  SurfacePlanes surfaces;
  LightPlanes in, out;
  RowSums rows;
  float* slopes;
  u32 samples;

  TL_INLINE void operator()(int i, int row) const {
    constexpr u32 kEnoughSamples = 4;
    NoisyLight<Run> pixel = in.at(i);
    if (const MaskOf<Run> exists = surfaces.exists_at(i); any(exists)) {
      if (samples < kEnoughSamples)
        pixel.variance += variance_among_neighbors(layout, in, surfaces, i, row) * (1 / float(samples));
      pixel = without_firefly(pixel, most_deviation(i, row));
      pixel.variance = select(exists, pixel.variance, 0.0f);
      const int above = row > 0 ? i - layout.pitch : i,
                below = layout.has_row(row + 1) ? i + layout.pitch : i;
      store(slopes + i, pack_pair(slope(i - 1, i, i + 1), slope(above, i, below)));
    }
    out.set(i, pixel);
  }

 private:
  // With few samples, all the light of a dark place may come from rare ones.
  TL_INLINE Run most_deviation(int i, int row) const {
    const float multiple = 3 + 40 * inverse_sqrt(float(samples));
    constexpr float kFewestOthers = 20;
    Run sum = 0, count = -1;
    for (int y = max_of(-kFireflyRadius, -row); y <= min_of(kFireflyRadius, layout.rows - 1 - row); ++y) {
      sum += load(rows.sums + i + y * layout.pitch);
      count += load(rows.counts + i + y * layout.pitch);
    }
    const Run others = max_of(sum - load(rows.brightness + i), Run(0));
    const Run albedo = dot(surfaces.at(i).albedo, Vec3Of<Run>(1 / 3.0f)) + 1e-20f;
    return select(count >= kFewestOthers, multiple * others / (count * albedo), kInfinity);
  }

  // The gentler side, since the other may be an edge.
  TL_INLINE Run slope(int before, int i, int after) const {
    const Run depth = load(surfaces.depth + i);
    const Run rise = depth - load(surfaces.depth + before), further = load(surfaces.depth + after) - depth;
    if (before == i || after == i) return rise + further;
    return select(abs_of(rise) < abs_of(further), rise, further);
  }
};

}  // namespace twinlight
