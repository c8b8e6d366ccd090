#include <algorithm>

#include "io/assimp/parts.h"
#include "io/mesh/plain_mesh.h"
#include "io/mesh/triangulate.h"

namespace twinlight::assimp {
namespace {

template <class From, class To, class Convert>
u32 append(const From* values, size_t count, std::vector<To>& array, Convert convert) {
  if (!values) return kNone;
  if (array.size() + count >= kNone) throw FileError("it needs more than 2^32 - 2 vertices or indices");
  std::transform(values, values + count, std::back_inserter(array), convert);
  return u32(array.size() - count);
}

// Exporters write white where nothing was painted.
std::vector<Vec4> colors_of(const aiMesh& mesh, const Material& material) {
  std::vector<Vec4> colors;
  if (material.base_color_texture.texture == kNone)
    append(mesh.mColors[0], mesh.mNumVertices, colors, [](aiColor4D c) { return Vec4(c.r, c.g, c.b, 1); });
  if (std::ranges::all_of(colors, [](Vec4 color) { return color == Vec4(1); })) return {};
  decode_colors(colors, 1);
  return colors;
}

std::map<Topology, std::vector<u32>> indices_of(const aiMesh& mesh) {
  std::map<Topology, std::vector<u32>> indices;
  std::vector<Vec3> outline;
  std::vector<u32> places;
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    const std::span corners(face.mIndices, face.mNumIndices);
    if (corners.empty()) continue;
    std::vector<u32>& own = indices[Topology(min_of<size_t>(corners.size(), 3))];
    if (corners.size() <= 3) {
      own.insert(own.end(), corners.begin(), corners.end());
      continue;
    }
    outline.clear();
    places.clear();
    for (const u32 corner : corners) outline.push_back(vector_of(mesh.mVertices[corner]));
    triangulate(outline, places);
    for (const u32 place : places) own.push_back(corners[place]);
  }
  return indices;
}

}  // namespace

std::vector<Primitive> add_mesh(const aiMesh& mesh, Scene& scene) {
  const u32 count = mesh.mNumVertices;
  const std::vector<Vec4> colors = colors_of(mesh, scene.materials.at(mesh.mMaterialIndex));
  const auto uvs = [&](int set) {
    return append(mesh.mTextureCoords[set], count, scene.uvs,
                  [](aiVector3D uv) { return Vec2(uv.x, 1 - uv.y); });
  };
  Primitive primitive = {
      .material = mesh.mMaterialIndex,
      .first_position = append(mesh.mVertices, count, scene.positions, vector_of),
      .vertex_count = count,
      .first_normal = append(mesh.mNormals, count, scene.normals, vector_of),
      .first_color = colors.empty() ? kNone : append(colors.data(), count, scene.colors, std::identity()),
      .first_uv = {uvs(0), uvs(1)}};
  std::vector<Primitive> primitives;
  for (const auto& [topology, indices] : indices_of(mesh)) {
    primitive.topology = topology;
    primitive.element_count = u32(indices.size() / size_t(topology));
    primitive.first_index = append(indices.data(), indices.size(), scene.indices, std::identity());
    primitives.push_back(primitive);
  }
  return primitives;
}

}  // namespace twinlight::assimp
