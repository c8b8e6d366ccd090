// Simple solids. Each is one unit across and centred on the origin, with its axis along Y. They have no
// cracks, and pictures stand upright on them.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// Triangles. An attribute may be empty.
struct ShapeMesh {
  std::vector<Vec3> positions, normals;
  std::vector<Vec2> uvs;
  std::vector<Vec4> colors;
  std::vector<u32> indices;
};

ShapeMesh box_mesh();
/// These two face up.
ShapeMesh plane_mesh();
ShapeMesh disc_mesh(u32 segments);
ShapeMesh sphere_mesh(u32 segments);
ShapeMesh cylinder_mesh(u32 segments);
ShapeMesh cone_mesh(u32 segments);
/// Here it is the tube that is one unit across. Its middle lies `radius` from the axis.
ShapeMesh torus_mesh(u32 segments, double radius);

/// Adds it to the scene's arrays. The result still needs a material.
Primitive add_shape(const ShapeMesh& mesh, Scene& scene);

}  // namespace twinlight
