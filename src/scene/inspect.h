// Facts about a valid scene.
#pragma once

#include "scene/scene.h"

namespace twinlight {

struct Bounds {
  DVec3 low = DVec3(INFINITY), high = DVec3(-INFINITY);

  bool is_empty() const { return low.x > high.x; }
  DVec3 center() const { return (low + high) / 2.0; }
  void add(DVec3 point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
  }
  void add(const Bounds& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }
};

Bounds around_corners(const Box& box, const DMat4& to_world);

/// Of the vertices that elements use, in the mesh's own space.
std::vector<Box> mesh_boxes(const Scene& scene);

/// Of the vertices that elements use, in world space or an affine map of it. Tight, also for turned objects,
/// unless their instances have millions of vertices more than the meshes.
Bounds world_bounds(const Scene& scene, const DMat4& from_world = DMat4(1));

/// With instances counted.
u64 count_elements(const Scene& scene, Topology topology);

/// Whether any placed triangle glows.
bool has_emitters(const Scene& scene);
/// The same without textures that are no brighter than white paper, which are labels, screens and trim.
bool has_lamps(const Scene& scene);

}  // namespace twinlight
