// A PLY file's vertices.
#pragma once

#include "io/mesh/ply_values.h"
#include "scene/scene.h"

namespace twinlight::ply {

/// Fills the scene's positions, and those of its normals, colours and UVs that the file has. Returns the map
/// from the positions to the world.
DMat4 read_vertices(Values& values, const Element& element, Scene& scene);

/// From sRGB of this type.
void decode_stored_colors(std::vector<Vec4>& colors, Type type);

/// PLY counts v from the bottom of a picture.
inline Vec2 uv_from(double u, double v) { return {u, 1 - v}; }

}  // namespace twinlight::ply
