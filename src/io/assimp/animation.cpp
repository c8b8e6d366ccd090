#include <algorithm>

#include "io/assimp/parts.h"

namespace twinlight::assimp {
namespace {

DVec3 numbers_of(const aiVector3D& v) { return vector_of(v); }
DVec4 numbers_of(const aiQuaternion& q) { return {q.x, q.y, q.z, q.w}; }

template <class Key, class Value>
Curve curve_of(std::span<Key> keys, double ticks_per_second, const Value& otherwise) {
  Curve curve;
  for (const Key& key : keys) {
    const double time = key.mTime / ticks_per_second;
    if (!std::isfinite(time) || (!curve.is_empty() && time < curve.times.back()))
      throw FileError("the times of an animation's keys do not rise");
    const auto value = numbers_of(key.mValue);
    curve.times.push_back(time);
    for (int i = 0; i < value.length(); ++i) curve.values.push_back(value[i]);
  }
  return curve.is_empty() ? Curve::constant(otherwise) : curve;
}

}  // namespace

Deformer skin_of(const aiMesh& mesh, const Primitive& primitive, const NodeNumbers& nodes) {
  Deformer skin;
  std::vector<std::vector<VertexRun::Pull>> pulls(mesh.mNumVertices);
  for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
    const auto node = nodes.find(bone->mName.C_Str());
    if (node == nodes.end()) continue;
    for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
      if (weight.mWeight > 0) pulls.at(weight.mVertexId).push_back({u32(skin.joints.size()), weight.mWeight});
    skin.joints.push_back({node->second, matrix_of(bone->mOffsetMatrix)});
  }
  size_t most = 0;
  for (const auto& own : pulls) most = max_of(most, own.size());
  VertexRun& run = skin.runs.emplace_back(
      VertexRun{primitive.first_position, primitive.vertex_count, primitive.first_normal});
  for (auto& own : pulls) {
    own.resize(most);
    std::ranges::copy(own, std::back_inserter(run.pulls));
  }
  return skin;
}

void add_motions(const aiAnimation& clip, const NodeNumbers& nodes, Rig& rig) {
  const double rate = clip.mTicksPerSecond > 0 ? clip.mTicksPerSecond : 1;
  for (const aiNodeAnim* own : std::span(clip.mChannels, clip.mNumChannels))
    if (const auto node = nodes.find(own->mNodeName.C_Str()); node != nodes.end())
      rig.motions.push_back(
          {node->second, curve_of(std::span(own->mPositionKeys, own->mNumPositionKeys), rate, DVec3(0)),
           curve_of(std::span(own->mRotationKeys, own->mNumRotationKeys), rate, DVec4(0, 0, 0, 1)),
           curve_of(std::span(own->mScalingKeys, own->mNumScalingKeys), rate, DVec3(1))});
}

}  // namespace twinlight::assimp
