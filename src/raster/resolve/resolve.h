// From visibility to colour. Burns and Hunt 2013, "The Visibility Buffer: A Cache-Friendly Approach to
// Deferred Shading".
#pragma once

#include "raster/resolve/fragment.h"
#include "raster/visibility/target.h"
#include "shading/center_passes.h"

namespace twinlight {

/// Samples of a pixel that are drawn together. Those of them that see the same element are shaded once.
inline constexpr int kGroupSamples = 4;

/// What a pixel keeps between launches.
struct PixelSum {
  Gathered light;
  /// light.lit with each fragment tone mapped by itself, or the edge of a lamp would be as jagged as with one
  /// sample.
  Vec3 shown = {0, 0, 0};
  u32 is_blended = 0;  // then `shown` does not hold: layers must add up before the tone map
  Vec3 albedo = {0, 0, 0};
};

/// How much of what lies behind a sample's layers so far reaches the eye.
struct alignas(16) Passage {
  Vec3 through_glass = {0, 0, 0};
  float direct = 1;  // past all of them: this part alone decides coverage
};

/// One group of samples of one region of the film. A view's sheets lie together on the canvas.
struct ResolveJob {
  FragmentShader shader;
  Canvas canvas;
  const Viewpoint* host_viewpoints;  // the canvas's
  Film film;
  FilmRegion region;

  int sample_count;
  Vec2 offsets[kGroupSamples];  // from the first sample
  float sample_weight;
  bool is_first_group, is_last_group;
  PixelSum* sums;  // of the region; needed if there are several groups, or layers

  Layers layers;      // all null if nothing is see-through
  Passage* passages;  // like the canvas's keys
  u32* needs_round;   // set if a sample has more layers
};

/// Leaves the layers empty.
void resolve(Device& device, const ResolveJob& job);

}  // namespace twinlight
