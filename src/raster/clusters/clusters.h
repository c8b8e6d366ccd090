// The clusters of all of a scene's meshes, built on the device. Every device builds the same ones.
#pragma once

#include <map>

#include "raster/clusters/cluster.h"
#include "shading/device_scene.h"

namespace twinlight {

class Clusters {
 public:
  /// The clusters of one mesh and one solidity. The largest come first: the longest jobs then start
  /// first, and the clusters that a warp takes together have triangles of like size.
  struct Group {
    u32 index, first, count;
  };

  Clusters(Device& device, const DeviceScene& scene);

  /// Follows the mesh's loose vertices. Each cluster keeps its triangles.
  void refit(Device& device, const DeviceScene& scene, u32 mesh);

  ClusterView view() const {
    return {clusters_.data(), bounds_.data(), group_bounds_.data(), numbers_.data()};
  }
  Group group(u32 mesh, Solidity solidity) const {
    const u32 index = group_index(mesh, solidity);
    return {index, group_starts_[index], group_starts_[index + 1] - group_starts_[index]};
  }

  static u32 group_index(u32 mesh, Solidity solidity) { return mesh * kSolidities + u32(solidity); }

 private:
  Buffer<Cluster> clusters_;
  Buffer<ClusterBounds> bounds_;
  Buffer<GroupBounds> group_bounds_;
  Buffer<u32> numbers_;
  std::vector<u32> group_starts_;
  std::map<u32, Buffer<u32>> vertices_of_groups_;  // that have been refitted
};

}  // namespace twinlight
