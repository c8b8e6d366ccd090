// New places for the loose vertices of a device's scene, and the normals that follow from them.
#pragma once

#include <map>
#include <set>

#include "shading/device_scene.h"

namespace twinlight {

/// Serves until the scene's shapes change.
class VertexMover {
 public:
  /// Renderer::move_vertices() states the contract.
  void move(Device& device, DeviceScene& scene, u32 mesh, const Vec3* positions, const Vec3* normals);

  /// Must precede whatever reads normals. Depth and ids do without.
  void renew_normals(Device& device, const DeviceScene& scene);

 private:
  // For each vertex that is its own twin, the triangles around it and its twins.
  struct Fans {
    Fans(Device& device, const DeviceScene& scene, u32 mesh);

    Buffer<u32> twins, starts, elements;
  };

  Buffer<Vec3> positions_, normals_;  // for those that come from elsewhere
  std::set<u32> with_old_normals_;
  std::map<u32, Fans> fans_;
};

}  // namespace twinlight
