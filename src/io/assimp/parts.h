// From the parts of assimp's scene to ours.
#pragma once

#include <assimp/scene.h>

#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight::assimp {

/// Bones and animations name their nodes. These are the rig's numbers for them.
using NodeNumbers = std::map<std::string, u32>;

inline DMat4 matrix_of(const aiMatrix4x4& rows) { return glm::transpose(glm::make_mat4(&rows.a1)); }
inline Vec3 vector_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }

/// They keep their numbers.
void add_materials(const aiScene& file, const std::filesystem::path& model, Scene& scene, const Warn& warn);

/// Gives its triangles, lines and points, which share the vertices that it adds.
std::vector<Primitive> add_mesh(const aiMesh& mesh, Scene& scene);

/// For a mesh with bones, whose vertices are those of the primitive.
Deformer skin_of(const aiMesh& mesh, const Primitive& primitive, const NodeNumbers& nodes);

void add_motions(const aiAnimation& clip, const NodeNumbers& nodes, Rig& rig);

}  // namespace twinlight::assimp
