// Builds a LightTree on the device. The same lights always give the same tree.
#pragma once

#include "compute/buffer.h"
#include "trace/lights/light_tree.h"

namespace twinlight {

/// What the builder needs to know of one light.
struct LightLeaf {
  LightCluster cluster;  // a light without intensity is left out
  float sphere_radius;   // 0 unless rays are to search for it
};

/// `lights` is in the device's memory. The tree lives as long as `arrays`.
LightTree build_light_tree(Device& device, const LightLeaf* lights, u32 count, Workspace& arrays);

}  // namespace twinlight
