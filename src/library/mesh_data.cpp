#include "library/mesh_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/mesh/plain_mesh.h"
#include "scene/validate.h"

namespace twinlight {
namespace {

template <class Vector>
const Vector* as_vectors(std::span<const float> values, size_t count, std::string_view name) {
  if (values.size() != count * Vector::length())
    throw UsageError(fmt::format("{}: expected {} rows, and got {:g}", name, count,
                                 double(values.size()) / Vector::length()));
  return reinterpret_cast<const Vector*>(values.data());
}

// Gives the place of the first, if there are any.
template <class Vector>
u32 take_attribute(std::span<const float> values, size_t count, std::string_view name,
                   std::vector<Vector>& to) {
  if (values.empty()) return kNone;
  const auto* first = as_vectors<Vector>(values, count, name);
  to.assign(first, first + count);
  return 0;
}

void take_texture(const MeshData& mesh, Scene& scene) {
  const size_t count = mesh.texture.size() / 4;
  if (mesh.uvs.empty()) throw UsageError("a texture needs uvs");
  Image image = {mesh.texture_width, int(count / max_of(mesh.texture_width, 1)), std::vector<u32>(count)};
  std::memcpy(image.texels.data(), mesh.texture.data(), 4 * count);
  scene.textures.push_back({scene.add_image(std::move(image))});
  scene.materials[0].base_color_texture.texture = 0;
}

}  // namespace

const Vec3* as_points(std::span<const float> values, size_t count, std::string_view name) {
  return as_vectors<Vec3>(values, count, name);
}

Scene scene_of(const MeshData& mesh, const std::string& name, const Warn& warn) try {
  const size_t count = mesh.vertices.size() / 3;
  if (count == 0 || max_of(count, mesh.indices.size()) >= kNone)
    throw UsageError(fmt::format("a mesh must have from 1 to {} vertices and indices", kNone - 1));
  if (mesh.corners < 1 || mesh.corners > 3 || mesh.indices.size() % mesh.corners != 0)
    throw UsageError("faces: expected three corners for each triangle, or two for each line");

  Scene scene = {.indices = {mesh.indices.begin(), mesh.indices.end()},
                 .objects = {{name}},
                 .materials = {kPlainMaterial},
                 .material_names = {name}};
  const Topology topology = mesh.indices.empty() ? Topology::points : Topology(mesh.corners);
  if (mesh.indices.empty()) {
    scene.indices.resize(count);
    std::iota(scene.indices.begin(), scene.indices.end(), 0);
  }
  Primitive primitive = {.topology = topology,
                         .element_count = u32(scene.indices.size() / size_t(topology)),
                         .first_position = take_attribute(mesh.vertices, count, "vertices", scene.positions),
                         .vertex_count = u32(count),
                         .first_normal = take_attribute(mesh.normals, count, "normals", scene.normals),
                         .first_color = take_attribute(mesh.colors, count, "colors", scene.colors),
                         .first_uv = {take_attribute(mesh.uvs, count, "uvs", scene.uvs), kNone}};
  if (mesh.is_smooth && mesh.normals.empty() && topology == Topology::triangles) {
    scene.normals.resize(count);
    primitive.first_normal = 0;
  }
  scene.meshes = {{{primitive}}};
  if (!mesh.texture.empty()) take_texture(mesh, scene);
  if (!mesh.colors.empty() || !mesh.texture.empty()) scene.materials[0].base_color = Vec4(1);
  if (std::ranges::any_of(scene.colors, [](Vec4 color) { return color.w < 1; }) ||
      (!scene.images.empty() && std::ranges::min(scene.images[0]->texels) >> 24 < 255))
    scene.materials[0].alpha_mode = AlphaMode::blend;
  validate(scene, warn);
  return scene;
} catch (const FileError& error) {
  throw UsageError(error.what());
}

}  // namespace twinlight
