// The first triangle that each of a caller's rays meets, from either side.
#pragma once

#include "bvh/wide_tree.h"
#include "post/ray_request.h"
#include "shading/scene_view.h"

namespace twinlight {

/// A ray that is not finite, or has no direction, misses.
void trace_given_rays(Device& device, const SceneView& scene, TreeView tree, const RayRequest& request);

}  // namespace twinlight
