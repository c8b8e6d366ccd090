// Where shadow maps look from, and at what. The maps that these functions add have no texels yet.
#pragma once

#include <span>
#include <vector>

#include "raster/lighting/shadow_map.h"

namespace twinlight {

/// Light that leaves a point within `half_angle` of `axis`. Only what lies between `start` and `range` stops
/// it.
struct Beam {
  Vec3 position, axis;
  float half_angle;
  float start = 0, range = kInfinity;
};

/// `subject` is the part of the scene that deserves a close-up, and may be empty.
ShadowSource add_beam_maps(const Beam& beam, const Box& scene, const Box& subject, int side,
                           std::vector<ShadowMap>& maps);

/// A point that the camera sees, which stands for what lies within `spacing` of it.
struct SeenPoint {
  Vec3 position;
  float spacing;
};

inline constexpr int kMostSunMaps = 4;

/// Close-ups of the nearest parts of what the camera sees, then the whole scene: Lauritzen et al. 2011,
/// "Sample Distribution Shadow Maps".
ShadowSource add_sun_maps(Vec3 direction, std::span<const SeenPoint> seen, const Box& scene, int side,
                          std::vector<ShadowMap>& maps);

}  // namespace twinlight
