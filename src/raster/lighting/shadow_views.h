// Where shadow maps look from, and at what. The maps that these functions add have no texels yet.
#pragma once

#include <span>
#include <vector>

#include "raster/lighting/shadow_map.h"

namespace twinlight {

/// Light that leaves a point within `half_angle` of `axis`, and reaches no farther than `range`.
struct Beam {
  Vec3 position, axis;
  float half_angle, range;
};

/// How many maps a beam needs: 1, 5 or 6.
u32 map_count(const Beam& beam, const Box& scene);
MapRange add_beam_maps(const Beam& beam, const Box& scene, int side, std::vector<ShadowMap>& maps);

inline constexpr int kMostCascades = 4;

/// Nearer slices of the view get maps of their own: Zhang et al. 2006, "Parallel-Split Shadow Maps".
MapRange add_sun_maps(Vec3 direction, const View& view, Vec2 picture_size, std::span<const Box> objects,
                      const Box& scene, int side, std::vector<ShadowMap>& maps);

}  // namespace twinlight
