#include "io/mesh/write_ply.h"

#include <fmt/core.h>

#include <limits>

namespace twinlight {
namespace {

struct UsedTriangles {
  std::vector<u32> vertices;  // places in the scene's positions
  std::vector<u32> corners;   // places in `vertices`
};

// `numbers` has an entry for each of the scene's positions. All are kNone, before and after.
UsedTriangles triangles_of(const Mesh& mesh, const Scene& scene, std::vector<u32>& numbers) {
  UsedTriangles used;
  for (const Primitive& primitive : mesh.primitives) {
    if (primitive.topology != Topology::triangles) continue;
    for (size_t i = 0; i < size_t(3) * primitive.element_count; ++i) {
      const u32 vertex = primitive.first_position + scene.indices[primitive.first_index + i];
      if (numbers[vertex] == kNone) {
        numbers[vertex] = u32(used.vertices.size());
        used.vertices.push_back(vertex);
      }
      used.corners.push_back(numbers[vertex]);
    }
  }
  for (const u32 vertex : used.vertices) numbers[vertex] = kNone;
  return used;
}

void write_faces(ByteSink& file, std::span<const u32> corners, u32 first_vertex, bool is_mirrored) {
  constexpr size_t kFaceBytes = 1 + 3 * sizeof(u32);
  Bytes faces(corners.size() / 3 * kFaceBytes);
  for (size_t i = 0; i < corners.size() / 3; ++i) {
    const u32* own = &corners[3 * i];
    const u32 face[] = {first_vertex + own[0], first_vertex + own[1 + is_mirrored],
                        first_vertex + own[2 - is_mirrored]};
    faces.data()[i * kFaceBytes] = 3;
    std::memcpy(faces.data() + i * kFaceBytes + 1, face, sizeof face);
  }
  file.write(faces.span());
}

}  // namespace

void write_ply(ByteSink& file, const Scene& scene, const DMat4& from_world) {
  std::vector<u32> numbers(scene.positions.size(), kNone);
  std::vector<UsedTriangles> meshes;
  for (const Mesh& mesh : scene.meshes) meshes.push_back(triangles_of(mesh, scene, numbers));
  std::vector<const Object*> shown;
  u64 vertex_count = 0, face_count = 0;
  for (const Object& object : scene.objects) {
    if (object.is_hidden()) continue;
    shown.push_back(&object);
    vertex_count += meshes[object.mesh].vertices.size();
    face_count += meshes[object.mesh].corners.size() / 3;
  }
  if (vertex_count > std::numeric_limits<int>::max())
    throw FileError(fmt::format("{} cannot hold {} vertices", file.path().string(), vertex_count));

  file.write(fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
      "property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
      vertex_count, face_count));
  std::vector<Vec3> positions;
  for (const Object* object : shown) {
    const DMat4 placement = from_world * object->to_world;
    positions.clear();
    for (const u32 vertex : meshes[object->mesh].vertices)
      positions.emplace_back(placement * DVec4(scene.positions[vertex], 1));
    file.write({reinterpret_cast<const u8*>(positions.data()), positions.size() * sizeof(Vec3)});
  }
  u32 first_vertex = 0;
  for (const Object* object : shown) {
    const UsedTriangles& mesh = meshes[object->mesh];
    write_faces(file, mesh.corners, first_vertex, glm::determinant(DMat3(from_world * object->to_world)) < 0);
    first_vertex += u32(mesh.vertices.size());
  }
}

}  // namespace twinlight
