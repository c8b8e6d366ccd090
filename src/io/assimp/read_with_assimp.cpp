#include "io/assimp/read_with_assimp.h"

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>

#include "io/assimp/check_file.h"
#include "io/assimp/parts.h"
#include "io/files.h"
#include "io/mesh/plain_mesh.h"
#include "scene/deform.h"
#include "scene/pose.h"

namespace twinlight {
namespace {

using namespace assimp;

const aiScene& parse(const std::filesystem::path& path, Assimp::Importer& importer) {
  const Bytes bytes = read_file(path);
  (ending_of(path) == ".dae" ? check_collada : check_fbx)(bytes.span());
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  // From memory, it can open no other file.
  const aiScene* file = importer.ReadFileFromMemory(
      bytes.span().data(), bytes.size(), aiProcess_ValidateDataStructure, ending_of(path).substr(1).c_str());
  if (file) return *file;
  const std::string_view cause = importer.GetErrorString();
  if (cause.find("old format version") != std::string_view::npos)
    throw FileError("is FBX 6.1 or older, which is not read; export it as FBX 2011 or newer, or as glTF");
  throw FileError("assimp cannot read it: " + in_quotes(cause));
}

// Only some versions of assimp put an FBX file's axes and unit into the root, so this takes the root's place.
DMat4 fbx_to_world(const aiScene& file) {
  const auto setting = [&](const std::string& name, auto otherwise) {
    if (file.mMetaData) file.mMetaData->Get(name, otherwise);
    return otherwise;
  };
  const double metres = 0.01 * setting("UnitScaleFactor", double(setting("UnitScaleFactor", 1.0f)));
  DMat3 axes(0);
  for (int row = 0; const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    axes[clamp_to(setting(name, row), 0, 2)][row] = setting(name + "Sign", 1) < 0 ? -1 : 1;
    ++row;
  }
  return DMat4((glm::determinant(axes) != 0 ? axes : DMat3(1)) * (metres > 0 ? metres : 1));
}

// In the rig's order: depth first.
std::vector<const aiNode*> add_nodes(const aiNode& root, Rig& rig) {
  std::vector<const aiNode*> nodes;
  for (std::vector<std::pair<const aiNode*, u32>> waiting = {{&root, kNone}}; !waiting.empty();) {
    const auto [node, parent] = waiting.back();
    waiting.pop_back();
    for (u32 i = node->mNumChildren; i > 0; --i) waiting.emplace_back(node->mChildren[i - 1], nodes.size());
    nodes.push_back(node);
    rig.nodes.push_back({parent, matrix_of(node->mTransformation)});
  }
  return nodes;
}

void add_objects(const aiScene& file, std::span<const aiNode* const> nodes, const NodeNumbers& numbers,
                 Scene& scene) {
  const std::vector<DMat4> at_rest = node_transforms(scene.rig.nodes);
  std::map<std::vector<u32>, u32> rigid_meshes;
  for (u32 i = 0; i < nodes.size(); ++i) {
    const std::vector<u32> parts(nodes[i]->mMeshes, nodes[i]->mMeshes + nodes[i]->mNumMeshes);
    if (parts.empty()) continue;
    Mounted<Object>& object = scene.rig.contents.objects.emplace_back(
        Mounted<Object>{{nodes[i]->mName.C_Str(), u32(scene.meshes.size())}, i});
    if (const auto known = rigid_meshes.find(parts); known != rigid_meshes.end()) {
      object.item.mesh = known->second;
      continue;
    }
    std::vector<Primitive>& primitives = scene.meshes.emplace_back().primitives;
    for (const u32 part : parts) {
      const aiMesh& mesh = *file.mMeshes[part];
      const std::vector<Primitive> added = add_mesh(mesh, scene);
      primitives.insert(primitives.end(), added.begin(), added.end());
      if (!mesh.HasBones() || added.empty()) continue;
      object.item.to_world =
          anchor_skin(scene.rig.deformers.emplace_back(skin_of(mesh, added[0], numbers)), at_rest[i]);
      object.node = kNone;
    }
    if (object.node != kNone) rigid_meshes[parts] = object.item.mesh;
  }
}

}  // namespace

Scene read_with_assimp(const std::filesystem::path& path, const Selection& selection, const Warn& warn) {
  Assimp::Importer importer;
  const aiScene& file = parse(path, importer);
  Scene scene;
  add_materials(file, path, scene, warn);
  const std::vector<const aiNode*> nodes = add_nodes(*file.mRootNode, scene.rig);
  if (ending_of(path) == ".fbx") scene.rig.nodes[0].local = fbx_to_world(file);
  NodeNumbers numbers;
  for (u32 i = 0; i < nodes.size(); ++i) numbers.emplace(nodes[i]->mName.C_Str(), i);
  add_objects(file, nodes, numbers, scene);
  whiten_under_colors(scene);

  for (const aiAnimation* clip : std::span(file.mAnimations, file.mNumAnimations))
    scene.clip_names.emplace_back(clip->mName.C_Str());
  for (const u32 clip : chosen_clips(scene.clip_names, selection))
    add_motions(*file.mAnimations[clip], numbers, scene.rig);
  place_contents(scene);
  return scene;
}

}  // namespace twinlight
