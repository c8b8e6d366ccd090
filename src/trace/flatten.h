// From objects to the builder's input. Points and lines have no area for a ray to meet.
#pragma once

#include "bvh/build.h"
#include "shading/device_scene.h"

namespace twinlight {

// Each result lives as long as `work`.

/// In world space, with the ids that hits have. The objects' numbers rise.
TriangleList flatten(Device& device, Workspace& work, const DeviceScene& scene, std::span<const u32> objects);

/// An object's mesh in its own space, with ids from 0.
TriangleList mesh_triangles(Device& device, Workspace& work, const DeviceScene& scene, u32 object);

}  // namespace twinlight
