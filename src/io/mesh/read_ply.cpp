#include "io/mesh/read_ply.h"

#include <numeric>

#include "io/maps.h"
#include "io/mesh/plain_mesh.h"
#include "io/mesh/ply_faces.h"
#include "io/mesh/ply_vertices.h"

namespace twinlight {
namespace {

using namespace ply;

// Of any element but vertices and faces, only the ends of edges are kept.
std::vector<u32> read_edges(Values& values, const Element& element, size_t vertex_count) {
  std::vector<u32> ends;
  std::vector<double> list;
  for (u32 i = 0; i < element.count; ++i)
    for (const Property& property : element.properties) {
      values.next_list(property, list);
      if (element.name == "edge" && (property.name == "vertex1" || property.name == "vertex2") &&
          !property.count_type)
        ends.push_back(vertex_number(values, list[0], vertex_count));
    }
  return ends;
}

// What belongs to faces needs a vertex for each corner. Those follow the file's own, which edges may use.
void give_corners_vertices(Faces& faces, Scene& scene) {
  const size_t first = scene.positions.size(), end = first + faces.vertices.size();
  if (end >= kNone) throw FileError("it needs more than 2^32 - 2 vertices");
  const auto repeat = [&](auto& attribute) {
    if (attribute.empty()) return;
    attribute.reserve(end);
    for (const u32 vertex : faces.vertices) attribute.push_back(attribute[vertex]);
  };
  repeat(scene.positions);
  repeat(scene.normals);
  repeat(scene.colors);
  repeat(scene.uvs);
  if (!faces.uvs.empty()) {
    scene.uvs.resize(first);
    scene.uvs.insert(scene.uvs.end(), faces.uvs.begin(), faces.uvs.end());
  }
  if (!faces.colors.empty()) scene.colors.resize(first, Vec4(1));
  for (const Vec4 color : faces.colors) scene.colors.insert(scene.colors.end(), 3, color);
  std::iota(faces.vertices.begin(), faces.vertices.end(), u32(first));
}

// One for each texture, and then one without.
void add_materials(const Header& header, const std::filesystem::path& path, Scene& scene, const Warn& warn) {
  std::map<u32, Maps> maps;
  for (std::string name : scene.uvs.empty() ? std::vector<std::string>() : header.texture_files) {
    constexpr std::string_view kOwnName = "<this>";
    if (const size_t at = name.find(kOwnName); at != std::string::npos)
      name.replace(at, kOwnName.size(), path.stem());
    maps[u32(scene.material_names.size())][MapKind::color] = {path.parent_path(), name};
    scene.material_names.push_back(name);
  }
  scene.material_names.emplace_back("default");
  scene.materials.resize(scene.material_names.size(), kPlainMaterial);
  add_maps(maps, Reach(path), scene, warn);
  // A scan's colours hold its gloss already.
  for (Material& material : scene.materials)
    if (material.base_color_texture.texture != kNone || !scene.colors.empty()) {
      material.base_color = Vec4(1);
      material.roughness = 1;
    }
}

void add_primitive(Scene& scene, Topology topology, size_t material, std::vector<u32> vertices) {
  const auto first_of = [](const auto& attribute) { return attribute.empty() ? kNone : 0; };
  if (scene.indices.size() + vertices.size() >= kNone) throw FileError("it needs more than 2^32 - 2 indices");
  scene.meshes[0].primitives.push_back({.topology = topology,
                                        .material = u32(material),
                                        .first_index = u32(scene.indices.size()),
                                        .element_count = u32(vertices.size() / size_t(topology)),
                                        .vertex_count = u32(scene.positions.size()),
                                        .first_normal = first_of(scene.normals),
                                        .first_color = first_of(scene.colors),
                                        .first_uv = {first_of(scene.uvs), kNone}});
  if (scene.indices.empty())
    scene.indices = std::move(vertices);
  else
    scene.indices.insert(scene.indices.end(), vertices.begin(), vertices.end());
}

void add_triangles(Scene& scene, Faces faces) {
  if (faces.textures.empty()) return add_primitive(scene, Topology::triangles, 0, std::move(faces.vertices));
  std::vector<std::vector<u32>> by_material(scene.materials.size());
  for (u32 face = 0; face < faces.vertices.size() / 3; ++face)
    by_material[std::min<size_t>(faces.textures[face], by_material.size() - 1)].push_back(face);
  for (size_t material = 0; material < by_material.size(); ++material) {
    std::vector<u32> vertices;
    for (const size_t face : by_material[material])
      for (size_t corner = 0; corner < 3; ++corner) vertices.push_back(faces.vertices[3 * face + corner]);
    add_primitive(scene, Topology::triangles, material, std::move(vertices));
    std::ranges::copy(by_material[material], std::back_inserter(scene.meshes[0].input_numbers));
  }
}

}  // namespace

Scene read_ply(const std::filesystem::path& path, const Warn& warn) {
  const Bytes file = read_file(path);
  WordReader words(as_text(file.span()));
  const Header header = read_header(words);
  Values values(words, header.encoding);

  Scene scene = {.meshes = {{}}, .objects = {{path.stem()}}};
  Faces faces;
  std::vector<u32> edges;
  for (const Element& element : header.elements) {
    if (element.count == 0 || element.properties.empty()) continue;
    values.check_room(element);
    const bool has_faces = element.name == "face" || element.name == "tristrips";
    if (has_faces ? !faces.vertices.empty() : element.name == "vertex" && !scene.positions.empty())
      throw FileError("it has two elements of vertices, or two of faces");
    if (element.name == "vertex")
      scene.objects[0].to_world = read_vertices(values, element, scene);
    else if (has_faces)
      faces = read_faces(values, element, scene.positions);
    else
      std::ranges::copy(read_edges(values, element, scene.positions.size()), std::back_inserter(edges));
  }

  values.check_end();

  if (!faces.uvs.empty() || !faces.colors.empty()) give_corners_vertices(faces, scene);
  add_materials(header, path, scene, warn);
  std::vector<u32> points(faces.vertices.empty() && edges.empty() ? scene.positions.size() : 0);
  std::iota(points.begin(), points.end(), 0);
  add_triangles(scene, std::move(faces));
  add_primitive(scene, Topology::lines, scene.materials.size() - 1, std::move(edges));
  add_primitive(scene, Topology::points, 0, std::move(points));
  return scene;
}

}  // namespace twinlight
