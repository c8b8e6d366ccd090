// glTF's seven ways to join vertices, as plain lists of elements (glTF 2.0, section 3.7.2.1).
#pragma once

#include "scene/scene.h"

namespace twinlight::gltf {

enum class Mode : u8 { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

inline Topology topology_of(Mode mode) {
  return mode == Mode::points     ? Topology::points
         : mode < Mode::triangles ? Topology::lines
                                  : Topology::triangles;
}

inline bool is_list(Mode mode) {
  return mode == Mode::points || mode == Mode::lines || mode == Mode::triangles;
}

inline u32 element_count(Mode mode, u32 index_count) {
  const u32 corners = u32(topology_of(mode));
  if (index_count < corners) return 0;
  if (is_list(mode)) return index_count / corners;
  return mode == Mode::line_loop ? index_count : index_count - corners + 1;
}

/// For the modes that are no lists.
inline void unroll(Mode mode, const std::vector<u32>& in, u32* out) {
  const auto add = [&](auto... places) { ((*out++ = in[places]), ...); };
  const u32 count = element_count(mode, u32(in.size()));
  for (u32 i = 0; i < count; ++i) {
    if (mode == Mode::triangle_strip)
      add(i, i + 1 + i % 2, i + 2 - i % 2);
    else if (mode == Mode::triangle_fan)
      add(i + 1, i + 2, 0);
    else
      add(i, (i + 1) % in.size());
  }
}

}  // namespace twinlight::gltf
