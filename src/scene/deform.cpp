#include "scene/deform.h"

#include <tbb/parallel_for.h>

#include <glm/mat4x3.hpp>

namespace twinlight {
namespace {

using Mat4x3 = glm::mat4x3;

struct Vertex {
  Vec3 position, normal, tangent;
};

struct ActiveTarget {
  const MorphTarget* target;
  float weight;
};

Vertex morphed(const VertexRun& run, std::span<const ActiveTarget> targets, size_t i) {
  const auto at = [i](const auto& array) { return array.empty() ? Vec3(0) : Vec3(array[i]); };
  Vertex vertex = {run.positions[i], at(run.normals), at(run.tangents)};
  for (const auto& [target, weight] : targets) {
    vertex.position += at(target->positions) * weight;
    vertex.normal += at(target->normals) * weight;
    vertex.tangent += at(target->tangents) * weight;
  }
  return vertex;
}

// Weights that were rounded to bytes do not add up to 1.
Vertex skinned(Vertex vertex, std::span<const VertexRun::Pull> pulls, std::span<const Mat4x3> joints) {
  Mat4x3 m(0);
  float total = 0;
  for (const auto& [joint, weight] : pulls)
    if (weight > 0) {
      m += joints[joint] * weight;
      total += weight;
    }
  if (total == 0) return vertex;
  m /= total;
  const glm::mat3 cofactors(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return {m * Vec4(vertex.position, 1), cofactors * vertex.normal, m * Vec4(vertex.tangent, 0)};
}

Vec3 finite(Vec3 v) { return std::isfinite(v.x + v.y + v.z) ? v : Vec3(0); }

void keep_rest(VertexRun& run, const Scene& scene) {
  const auto keep = [&](auto& rest, const auto& array, u32 first) {
    if (first != kNone) rest.assign(array.begin() + first, array.begin() + first + run.vertex_count);
  };
  keep(run.positions, scene.positions, run.first_position);
  keep(run.normals, scene.normals, run.first_normal);
  keep(run.tangents, scene.tangents, run.first_tangent);
}

void deform_run(const VertexRun& run, std::span<const double> weights, std::span<const Mat4x3> joints,
                Scene& scene) {
  std::vector<ActiveTarget> targets;
  for (size_t i = 0; i < min_of(weights.size(), run.targets.size()); ++i)
    if (weights[i] != 0) targets.push_back({&run.targets[i], float(weights[i])});
  const size_t pull_count = run.pulls.size() / max_of(run.vertex_count, 1u);
  tbb::parallel_for(size_t(0), size_t(run.vertex_count), [&](size_t i) {
    const Vertex vertex =
        skinned(morphed(run, targets, i), std::span(run.pulls).subspan(i * pull_count, pull_count), joints);
    scene.positions[run.first_position + i] = finite(vertex.position);
    if (run.first_normal != kNone)
      scene.normals[run.first_normal + i] = finite(unit_at_any_scale(vertex.normal));
    if (run.first_tangent != kNone)
      scene.tangents[run.first_tangent + i] = {finite(unit_at_any_scale(vertex.tangent)), run.tangents[i].w};
  });
}

}  // namespace

void deform(Deformer& deformer, std::span<const DMat4> transforms, double seconds, Scene& scene) {
  const std::vector<double> weights =
      deformer.weights.is_empty() ? std::vector<double>() : deformer.weights.at(seconds);
  std::vector<Mat4x3> joints;
  joints.reserve(deformer.joints.size());
  for (const Joint& joint : deformer.joints)
    joints.emplace_back(glm::mat4(deformer.to_mesh * transforms[joint.node] * joint.inverse_bind));
  for (VertexRun& run : deformer.runs) {
    if (run.positions.empty()) keep_rest(run, scene);
    deform_run(run, weights, joints, scene);
  }
}

DMat4 anchor_skin(Deformer& deformer, const DMat4& at_rest) {
  const DMat4 anchor = std::isnormal(float(glm::determinant(DMat3(at_rest)))) ? at_rest : DMat4(1);
  deformer.to_mesh = glm::inverse(anchor);
  return anchor;
}

}  // namespace twinlight
