// A PLY file's polygons and triangle strips.
#pragma once

#include "core/math.h"
#include "io/mesh/ply_values.h"

namespace twinlight::ply {

/// Triangles. All but `vertices` are empty unless the faces have them.
struct Faces {
  std::vector<u32> vertices;  // for each corner
  std::vector<Vec2> uvs;      // likewise
  std::vector<Vec4> colors;   // for each triangle
  std::vector<u32> textures;  // likewise; kNone for none
};

Faces read_faces(Values& values, const Element& element, std::span<const Vec3> positions);

/// Throws FileError unless it names one of so many vertices.
u32 vertex_number(const Values& values, double number, size_t vertex_count);

}  // namespace twinlight::ply
