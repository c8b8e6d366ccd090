#include "io/scene_file/shapes.h"

#include <fmt/core.h>

#include "io/mesh/triangulate.h"
#include "scene/shapes.h"
#include "scene/transform.h"

namespace twinlight::scene_file {
namespace {

std::vector<u32> read_faces(const Value& table, const std::vector<Vec3>& positions) {
  std::vector<u32> indices;
  if (!table["faces"]) {
    if (positions.size() % 3 != 0)
      table["positions"].fail(
          fmt::format("has {} vertices; without faces, a triangle takes three", positions.size()));
    for (u32 i = 0; i < positions.size(); ++i) indices.push_back(i);
  }
  for (const Value& face : table["faces"].items()) {
    const std::vector<Value> corners = face.items();
    std::vector<Vec3> outline;
    for (const Value& corner : corners) {
      if (corner.integer() >= positions.size())
        corner.fail(fmt::format("has vertex {}, but the {} positions count from 0", corner.integer(),
                                positions.size()));
      outline.push_back(positions[corner.integer()]);
    }
    std::vector<u32> places;
    triangulate(outline, places);
    for (const u32 place : places) indices.push_back(corners[place].integer());
  }
  return indices;
}

ShapeMesh read_triangles(const Value& table) {
  ShapeMesh mesh;
  for (const Value& position : table["positions"].items()) mesh.positions.emplace_back(position.vector());
  if (mesh.positions.empty()) return mesh;
  const auto for_each_vertex = [&](const char* key, auto take) {
    const std::vector<Value> items = table[key].items();
    if (table[key] && items.size() != mesh.positions.size())
      table[key].fail(
          fmt::format("has {} items, but there are {} positions", items.size(), mesh.positions.size()));
    for (const Value& item : items) take(item);
  };
  for_each_vertex("normals", [&](const Value& item) { mesh.normals.emplace_back(item.vector()); });
  for_each_vertex("uvs", [&](const Value& item) { mesh.uvs.emplace_back(item.pair()); });
  for_each_vertex("colors", [&](const Value& item) { mesh.colors.emplace_back(item.color(), 1); });
  mesh.indices = read_faces(table, mesh.positions);
  return mesh;
}

DVec3 read_size(const Value& table, std::string_view type) {
  if (type == "triangles") return DVec3(1);
  if (type == "box") return table["size"].vector();
  if (type == "plane") return {table["size"].pair().x, 1, table["size"].pair().y};
  if (type == "torus") return DVec3(2 * table["tube_radius"].number());
  const double width = 2 * table["radius"].number();
  return {width, type == "cylinder" || type == "cone" ? table["height"].number() : width, width};
}

ShapeMesh make_shape(std::string_view type, u32 segments, double proportion) {
  if (type == "box") return box_mesh();
  if (type == "plane") return plane_mesh();
  if (type == "sphere") return sphere_mesh(segments);
  if (type == "disc") return disc_mesh(segments);
  if (type == "torus") return torus_mesh(segments, proportion);
  return type == "cone" ? cone_mesh(segments) : cylinder_mesh(segments);
}

}  // namespace

Primitive Shapes::primitive_of(const Value& table, const std::string& type) {
  if (type == "triangles") return add_shape(read_triangles(table), scene_);
  const u32 segments = type == "box" || type == "plane" ? 0 : table["segments"].integer();
  const double proportion = type == "torus" ? table["radius"].number() / read_size(table, type).x : 0;
  const auto [entry, is_new] = primitives_.try_emplace({type, segments, proportion});
  if (is_new) entry->second = add_shape(make_shape(type, segments, proportion), scene_);
  return entry->second;
}

Object Shapes::read(const Value& table) {
  const std::string type = table["type"].text(), name = table["name"] ? table["name"].text() : type;
  u32 material = 0;
  table.attempt([&] { material = materials_.for_shape(table["material"], name); });
  Primitive primitive = primitive_of(table, type);
  primitive.material = material;
  const auto [entry, is_new] =
      meshes_.try_emplace({primitive.first_position, material}, scene_.meshes.size());
  if (is_new) scene_.meshes.push_back({{primitive}});
  return {name, entry->second, glm::scale(DMat4(1), read_size(table, type))};
}

}  // namespace twinlight::scene_file
