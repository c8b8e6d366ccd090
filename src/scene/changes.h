// How a scene differs from the one before it, so that a renderer can keep the rest.
#pragma once

#include "scene/object_move.h"
#include "scene/scene.h"

namespace twinlight {

/// Lights are cheap, and always count as changed.
struct SceneChanges {
  /// Vertices, meshes or objects, or which of a material's sides and texels stop a ray.
  bool shapes = false;
  bool materials = false;
  bool textures = false;  // also which slots read them
  bool environment = false;
  std::vector<ObjectMove> moves;  // where the shapes have not changed
  std::vector<u32> bent_meshes;   // whose loose vertices have moved on the device

  static SceneChanges all() { return {true, true, true, true}; }
  void add(const SceneChanges& later);
};

SceneChanges changes_between(const Scene& before, const Scene& after);
/// Where one material of a scene takes the place of another.
SceneChanges changes_between(const Material& before, const Material& after);

}  // namespace twinlight
