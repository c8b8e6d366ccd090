// Readies an object for vertices that keep changing.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// The vertices of a mesh as a user sees them: those of its primitives in their order, each only once.
class VertexOrder {
 public:
  explicit VertexOrder(const Mesh& mesh);

  u32 count() const { return count_; }
  /// The number of a primitive's first vertex.
  u32 start_of(size_t primitive) const { return starts_[primitive]; }

  std::vector<Vec3> positions(const Scene& scene) const;
  std::vector<u32> triangles(const Scene& scene) const;

 private:
  const Mesh& mesh_;
  std::vector<u32> starts_;
  u32 count_ = 0;
};

/// Gives the object a mesh of its own with loose vertices, in that order. It loses its tangents, and no
/// longer follows a skin.
void loosen(Scene& scene, u32 object);

}  // namespace twinlight
