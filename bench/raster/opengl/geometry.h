// A scene's triangles and cameras in the form that OpenGL draws fastest.
#pragma once

#include "scene/scene.h"

namespace twinlight::bench {

/// Many primitives in world space, for one draw call. An attribute that they lack stays empty.
struct MergedMesh {
  std::vector<Vec3> positions, normals;
  std::vector<Vec4> tangents;
  std::vector<Vec2> uvs;
  std::vector<u32> indices;

  void add(const Scene& scene, const Primitive& primitive, const DMat4& to_world);
};

/// Makes matrices from world to clip space. Depth is 1 at the near plane and 0 at infinity.
class Lens {
 public:
  Lens(const Scene& scene, int width, int height);
  glm::mat4 world_to_clip(const Camera& camera) const;

 private:
  double near_, aspect_;
};

}  // namespace twinlight::bench
