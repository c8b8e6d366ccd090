// Vulkan's trees, which it calls acceleration structures.
#pragma once

#include "context.h"
#include "core/geometry.h"

namespace twinlight::bench::vulkan {

struct Structure {
  Buffer storage;
  Owned<VkAccelerationStructureKHR> handle;
  VkDeviceAddress address = 0;
  double build_ms = 0;  // without allocation
};

Structure build_bottom_level(const Context& context, std::span<const Triangle> triangles,
                             VkBuildAccelerationStructureFlagsKHR preference);

/// Rays start in a top level. This one has a single instance, in place.
Structure build_top_level(const Context& context, const Structure& bottom);

}  // namespace twinlight::bench::vulkan
