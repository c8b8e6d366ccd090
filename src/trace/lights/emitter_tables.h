// Finds a scene's glowing triangles.
#pragma once

#include "shading/device_scene.h"
#include "trace/lights/build_light_tree.h"
#include "trace/lights/emitter_sampler.h"

namespace twinlight {

/// Each takes about 200 bytes, whether or not it is an instance.
inline constexpr u32 kMostEmitters = 1 << 22;

/// Of more than `most` triangles, it keeps the primitives with the brightest ones. The light of the others is
/// left to the rays that meet them. The result lives as long as `arrays`.
Emitters list_emitters(Device& device, const DeviceScene& scene, Workspace& arrays, u32 most = kMostEmitters);

/// Writes a leaf for each emitter, in the device's memory.
void describe_emitters(Device& device, const DeviceScene& scene, const Emitters& emitters, bool all_two_sided,
                       LightLeaf* leaves);

}  // namespace twinlight
