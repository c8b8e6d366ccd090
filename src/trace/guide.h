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

/// Arrays with an entry for each path of a wave.
struct Guides {
  Vec3* albedos;  // null if the film wants none

  /// Is called at each vertex of a path, in order.
  TL_INLINE void note(const GuideVertex& vertex, const Surface& surface) const {
    if (albedos && vertex.step == 0) albedos[vertex.path] = surface.base_color;
  }

  /// Likewise where the ray leaves the scene.
  TL_INLINE void note_miss(const GuideVertex& vertex) const {
    if (albedos && vertex.step == 0) albedos[vertex.path] = Vec3(0);
  }
};

}  // namespace twinlight
