#include "scene/shapes.h"

#include <numbers>

#include "core/error.h"

namespace twinlight {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

// A point of an outline, with x away from the axis.
struct Ring {
  DVec2 at, normal;
  double v = 0;
};

// Around the axis, from the back. The last step gives the very same bits as the first.
DVec2 around(u32 step, u32 steps) {
  const double angle = kTurn * (step % steps) / steps;
  return {-std::sin(angle), -std::cos(angle)};
}

// The outline runs downwards on the outside. A flat cap shows the whole picture.
void revolve(const std::vector<Ring>& outline, u32 segments, bool is_cap, ShapeMesh& mesh) {
  const u32 first = u32(mesh.positions.size()), columns = segments + 1;
  for (const Ring& ring : outline)
    for (u32 column = 0; column < columns; ++column) {
      // A tip has a vertex for each triangle, which faces that triangle's middle.
      const double step = ring.at.x == 0 ? column + 0.5 : column;
      const DVec2 out = around(u32(2 * step), 2 * segments), at = out * ring.at.x + 0.0;
      mesh.positions.emplace_back(at.x, ring.at.y, at.y);
      mesh.normals.emplace_back(out.x * ring.normal.x, ring.normal.y, out.y * ring.normal.x);
      mesh.uvs.emplace_back(is_cap ? DVec2(at.x, at.y * ring.normal.y) + 0.5
                                   : DVec2(step / segments, ring.v));
    }
  for (u32 row = 0; row + 1 < outline.size(); ++row)
    for (u32 column = 0; column < segments; ++column) {
      const u32 top = first + row * columns + column, bottom = top + columns;
      const bool ends_in_tip = outline[row + 1].at.x == 0;
      if (!ends_in_tip) mesh.indices.insert(mesh.indices.end(), {top, bottom, bottom + 1});
      if (outline[row].at.x != 0)
        mesh.indices.insert(mesh.indices.end(), {top, bottom + !ends_in_tip, top + 1});
    }
}

void add_cap(double y, double facing, u32 segments, ShapeMesh& mesh) {
  const Ring middle = {{0, y}, {0, facing}}, rim = {{0.5, y}, {0, facing}};
  revolve(facing > 0 ? std::vector{middle, rim} : std::vector{rim, middle}, segments, true, mesh);
}

void add_square(Vec3 center, Vec3 right, Vec3 up, ShapeMesh& mesh) {
  const u32 first = u32(mesh.positions.size());
  for (const Vec2 uv : {Vec2(0, 1), Vec2(1, 1), Vec2(1, 0), Vec2(0, 0)}) {
    mesh.positions.push_back(center + right * (uv.x - 0.5f) + up * (0.5f - uv.y));
    mesh.normals.push_back(cross(right, up));
    mesh.uvs.push_back(uv);
  }
  for (const u32 corner : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(first + corner);
}

}  // namespace

ShapeMesh box_mesh() {
  ShapeMesh mesh;
  const Vec3 x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
  for (const auto& [right, up] : {std::pair{x, y}, {-z, y}, {-x, y}, {z, y}, {x, -z}, {x, z}})
    add_square(cross(right, up) / 2.0f, right, up, mesh);
  return mesh;
}

ShapeMesh plane_mesh() {
  ShapeMesh mesh;
  add_square(Vec3(0), {1, 0, 0}, {0, 0, -1}, mesh);
  return mesh;
}

ShapeMesh disc_mesh(u32 segments) {
  ShapeMesh mesh;
  add_cap(0, 1, segments, mesh);
  return mesh;
}

ShapeMesh sphere_mesh(u32 segments) {
  const u32 rows = divide_up(segments, 2u);
  std::vector<Ring> outline;
  for (u32 row = 0; row <= rows; ++row) {
    const double v = double(row) / rows;
    const DVec2 normal(row == rows ? 0 : std::sin(v * kTurn / 2), std::cos(v * kTurn / 2));
    outline.push_back({normal / 2.0, normal, v});
  }
  ShapeMesh mesh;
  revolve(outline, segments, false, mesh);
  return mesh;
}

ShapeMesh cylinder_mesh(u32 segments) {
  ShapeMesh mesh;
  revolve({{{0.5, 0.5}, {1, 0}, 0}, {{0.5, -0.5}, {1, 0}, 1}}, segments, false, mesh);
  add_cap(0.5, 1, segments, mesh);
  add_cap(-0.5, -1, segments, mesh);
  return mesh;
}

ShapeMesh cone_mesh(u32 segments) {
  // Triangles that ran from the rim to the tip would show as facets, and bend a picture.
  const u32 rows = divide_up(segments, 8u);
  std::vector<Ring> outline;
  for (u32 row = 0; row <= rows; ++row) {
    const double v = std::pow(double(row) / rows, 2);
    outline.push_back({{v / 2, 0.5 - v}, glm::normalize(DVec2(2, 1)), v});
  }
  ShapeMesh mesh;
  revolve(outline, segments, false, mesh);
  add_cap(-0.5, -1, segments, mesh);
  return mesh;
}

ShapeMesh torus_mesh(u32 segments, double radius) {
  const u32 rows = max_of(segments / 2, 3u);
  std::vector<Ring> outline;
  for (u32 row = 0; row <= rows; ++row) {
    const DVec2 from_inside = around(row, rows), normal(from_inside.y, -from_inside.x);
    outline.push_back({DVec2(radius, 0) + normal / 2.0, normal, double(row) / rows});
  }
  ShapeMesh mesh;
  revolve(outline, segments, false, mesh);
  return mesh;
}

Primitive add_shape(const ShapeMesh& mesh, Scene& scene) {
  const auto append = [](const auto& values, auto& array) {
    if (array.size() + values.size() >= kNone)
      throw FileError("the shapes have too many vertices or indices");
    array.insert(array.end(), values.begin(), values.end());
    return values.empty() ? kNone : u32(array.size() - values.size());
  };
  return {.first_index = append(mesh.indices, scene.indices),
          .element_count = u32(mesh.indices.size() / 3),
          .first_position = append(mesh.positions, scene.positions),
          .vertex_count = u32(mesh.positions.size()),
          .first_normal = append(mesh.normals, scene.normals),
          .first_color = append(mesh.colors, scene.colors),
          .first_uv = {append(mesh.uvs, scene.uvs), kNone}};
}

}  // namespace twinlight
