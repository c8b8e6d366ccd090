// What the statements of a Wavefront OBJ file add up to.
#pragma once

#include <string>
#include <vector>

#include "io/mesh/plain_mesh.h"

namespace twinlight::obj {

struct Corner {
  u32 position, uv = kNone, normal = kNone;
};

/// The elements of one kind that share an object and a material.
struct Part {
  u32 object, material;
  Topology topology;
  std::vector<Corner> corners;
  std::vector<u32> smoothing_groups;  // of each triangle; 0 is none
};

/// Elements that follow one another in the file, and went into one part.
struct Stretch {
  u32 part, count = 0;
};

/// Every corner's numbers are in range.
struct Statements {
  std::vector<Vec3> positions, normals;
  std::vector<Vec2> uvs;
  std::vector<Vec4> colors;  // as stored, of the first positions; alpha is 0 where one has none
  LocalOrigin origin;
  std::vector<Part> parts;
  std::vector<Stretch> stretches;               // in the file's order
  std::vector<std::string> objects, materials;  // names
  std::vector<std::string> libraries;           // the rest of each mtllib line
  bool has_curves = false;
};

/// On all cores. Every line must end in a line feed. Throws FileError.
Statements read_statements(std::string_view text);

}  // namespace twinlight::obj
