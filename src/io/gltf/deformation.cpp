#include "io/gltf/deformation.h"

#include <fmt/format.h>

namespace twinlight::gltf {
namespace {

bool is_weighed(const Curve& weights, size_t target) {
  const size_t width = weights.width();
  for (size_t i = target; target < width && i < weights.values.size(); i += width)
    if (weights.values[i] != 0) return true;
  return false;
}

MorphTarget read_target(const Document& document, Json json, u32 vertex_count) {
  const auto read = [&](std::string_view name) {
    if (!json[name]) return std::vector<Vec3>();
    std::vector<Vec3> changes = Accessor::read_all<Vec3>(document, json[name]);
    if (changes.size() != vertex_count)
      json[name].fail(fmt::format("has {} elements, but POSITION has {}", changes.size(), vertex_count));
    return changes;
  };
  return {read("POSITION"), read("NORMAL"), read("TANGENT")};
}

std::vector<VertexRun::Pull> read_pulls(const Attributes& attributes, Json primitive, u32 vertex_count,
                                        size_t joint_count) {
  const auto read = [&](const std::string& name) {
    const Attribute attribute = attributes.find(primitive, name, {4, 4}, vertex_count);
    if (!attribute.read) primitive["attributes"][name].fail("is missing");
    std::vector<float> values(size_t(4) * attribute.count);
    attribute.read(values.data());
    return values;
  };
  size_t sets = 0;
  while (primitive["attributes"][fmt::format("JOINTS_{}", sets)]) ++sets;
  std::vector<VertexRun::Pull> pulls(4 * sets * vertex_count);
  for (size_t set = 0; set < sets; ++set) {
    const std::string name = fmt::format("JOINTS_{}", set);
    const std::vector<float> joints = read(name), weights = read(fmt::format("WEIGHTS_{}", set));
    for (size_t i = 0; i < size_t(4) * vertex_count; ++i) {
      if (!(weights[i] > 0)) continue;
      if (!(joints[i] >= 0 && joints[i] < float(joint_count)))
        primitive["attributes"][name].fail(
            fmt::format("names joint {}, but the skin has {}", joints[i], joint_count));
      pulls[(i / 4 * sets + set) * 4 + i % 4] = {u32(joints[i]), weights[i]};
    }
  }
  return pulls;
}

}  // namespace

void read_deformation(const Document& document, const Attributes& attributes, Json primitive,
                      const Deformer& deformer, VertexRun& run) {
  for (const Json target : primitive["targets"].items())
    run.targets.push_back(is_weighed(deformer.weights, run.targets.size())
                              ? read_target(document, target, run.vertex_count)
                              : MorphTarget());
  if (!deformer.joints.empty())
    run.pulls = read_pulls(attributes, primitive, run.vertex_count, deformer.joints.size());
}

}  // namespace twinlight::gltf
