// Whole lines of an OBJ file, which one thread reads: first their vertices, and then, when those of all
// pieces are known, their faces.
#pragma once

#include <map>

#include "io/mesh/obj_statements.h"
#include "io/mesh/words.h"

namespace twinlight::obj {

/// The rest of the latest line that starts with each of o, g, usemtl and s.
using State = std::map<std::string_view, std::string_view>;

struct Counts {
  size_t positions = 0, uvs = 0, normals = 0;
};

struct Piece {
  WordReader words;
  Statements own;                  // its parts name its own objects and materials
  std::vector<Vec4> brush_colors;  // for each vertex of the file in turn
  State last_state;
  Counts needed;  // faces may come before the UVs and normals that they use

  void read_vertices();
  /// Groups stand in for objects in a file that has none.
  void read_elements(const Statements& all, Counts before, State state, bool has_objects);
};

}  // namespace twinlight::obj
