#include "opengl/geometry.h"

#include <glm/matrix.hpp>

#include "scene/inspect.h"

namespace twinlight::bench {

void MergedMesh::add(const Scene& scene, const Primitive& primitive, const DMat4& to_world) {
  const DMat3 linear(to_world), for_normals = glm::transpose(glm::inverse(linear));
  const bool is_mirrored = glm::determinant(linear) < 0;
  const auto first_vertex = u32(positions.size());
  for (u32 i = 0; i < primitive.vertex_count; ++i) {
    positions.emplace_back(to_world * DVec4(scene.positions[primitive.first_position + i], 1));
    if (primitive.first_normal != kNone)
      normals.push_back(unit(Vec3(for_normals * DVec3(scene.normals[primitive.first_normal + i]))));
    if (primitive.first_tangent != kNone) {
      const Vec4 tangent = scene.tangents[primitive.first_tangent + i];
      tangents.emplace_back(unit(Vec3(linear * DVec3(tangent))), is_mirrored ? -tangent.w : tangent.w);
    }
    if (primitive.first_uv[0] != kNone) uvs.push_back(scene.uvs[primitive.first_uv[0] + i]);
  }
  for (u32 triangle = 0; triangle < primitive.element_count; ++triangle)
    for (const u32 corner : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2})
      indices.push_back(first_vertex + scene.indices[primitive.first_index + 3 * triangle + corner]);
}

Lens::Lens(const Scene& scene, int width, int height) : aspect_(double(width) / height) {
  const Bounds bounds = world_bounds(scene);
  near_ = 1e-3 * glm::distance(bounds.low, bounds.high);
}

glm::mat4 Lens::world_to_clip(const Camera& camera) const {
  const double focal = intrinsics_of(camera.projection, 2, 2).fy;  // clip space is 2 high
  const DMat4 projection = {{focal / aspect_, 0, 0, 0}, {0, focal, 0, 0}, {0, 0, 0, -1}, {0, 0, near_, 0}};
  return projection * glm::inverse(camera.to_world);
}

}  // namespace twinlight::bench
