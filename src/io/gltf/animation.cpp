#include "io/gltf/animation.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/gltf/accessor.h"

namespace twinlight::gltf {
namespace {

Interpolation read_interpolation(Json json) {
  const std::string_view name = json.text_or("LINEAR");
  if (name == "STEP") return Interpolation::step;
  if (name == "LINEAR") return Interpolation::linear;
  if (name == "CUBICSPLINE") return Interpolation::cubic;
  json.fail("must be STEP, LINEAR or CUBICSPLINE");
}

std::vector<double> read_numbers(const Document& document, Json index, u32 components) {
  const Accessor accessor(document, index, {components, components});
  std::vector<float> numbers(size_t(accessor.count()) * components);
  accessor.read(numbers.data());
  if (!std::ranges::all_of(numbers, [](float x) { return std::isfinite(x); }))
    index.fail("holds a number that is not finite");
  return {numbers.begin(), numbers.end()};
}

// Weights are scalars, of which each key has as many as there are targets.
Curve read_curve(const Document& document, Json sampler, u32 components) {
  Curve curve = {read_interpolation(sampler["interpolation"]), read_numbers(document, sampler["input"], 1),
                 read_numbers(document, sampler["output"], components)};
  if (curve.is_empty() || !std::ranges::is_sorted(curve.times))
    sampler["input"].fail("must hold times, in rising order");
  const size_t needed = curve.times.size() * (curve.interpolation == Interpolation::cubic ? 3 : 1);
  if (curve.values.size() != needed * (components == 1 ? curve.width() : components))
    sampler["output"].fail(
        fmt::format("has {} elements, but its times need {}", curve.values.size() / components, needed));
  return curve;
}

}  // namespace

WeightCurves read_animations(const Document& document, std::span<const u32> chosen,
                             std::span<const FileNode> nodes, Rig& rig) {
  WeightCurves weights;
  std::map<u32, Motion> motions;
  for (const u32 number : chosen) {
    const Json animation = document["animations"].item(number);
    for (const Json channel : animation["channels"].items()) {
      // Without a node, it belongs to an extension.
      if (!channel["target"]["node"]) continue;
      const FileNode& node = nodes[channel["target"]["node"].index_into(document["nodes"])];
      const Json sampler = channel["sampler"].pick_from(animation["samplers"]),
                 path = channel["target"]["path"];
      if (path.text() == "weights") {
        weights[node.in_rig] = read_curve(document, sampler, 1);
        continue;
      }
      Motion& motion = motions.emplace(node.in_rig, motion_at_rest(node)).first->second;
      if (path.text() == "translation")
        motion.translation = read_curve(document, sampler, 3);
      else if (path.text() == "rotation")
        motion.rotation = read_curve(document, sampler, 4);
      else if (path.text() == "scale")
        motion.scale = read_curve(document, sampler, 3);
      else
        path.fail("must be translation, rotation, scale or weights");
    }
  }
  for (auto& [node, motion] : motions) rig.motions.push_back(std::move(motion));
  return weights;
}

}  // namespace twinlight::gltf
