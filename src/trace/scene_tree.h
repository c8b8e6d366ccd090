// One tree over all of a scene's triangles, in world space. Points and lines have no area for a ray to meet.
#pragma once

#include "bvh/build.h"
#include "shading/device_scene.h"

namespace twinlight {

/// The builder's input. It lives as long as `work`.
TriangleList flatten(Device& device, Workspace& work, const DeviceScene& scene);

class SceneTree {
 public:
  /// Builds the tree that this many rays repay, unless one as good is there.
  void prepare(Device& device, const DeviceScene& scene, double expected_rays);

  TreeView view() const { return tree_.view(); }
  bool has_alpha_tests() const { return has_alpha_tests_; }

 private:
  WideTree tree_;
  u32 triangle_count_ = 0;
  bool is_best_ = false, has_alpha_tests_ = false;
};

}  // namespace twinlight
