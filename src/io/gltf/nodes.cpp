#include "io/gltf/nodes.h"

#include <algorithm>

#include "io/gltf/accessor.h"
#include "io/limits.h"
#include "scene/deform.h"
#include "scene/pose.h"
#include "scene/transform.h"

namespace twinlight::gltf {
namespace {

std::string name_of(Json first, Json second) {
  const std::string_view name = first["name"].text_or("");
  return std::string((name.empty() ? second["name"].text_or("") : name).substr(0, kLongestName));
}

Camera read_camera(Json json, const FileNode& node) {
  Camera camera = {name_of(json, node.json)};
  if (json["type"].text() == "orthographic") {
    const Json half_height = json["orthographic"]["ymag"];
    if (half_height.number() == 0) half_height.fail("must not be zero");
    camera.projection = Orthographic{2 * std::abs(half_height.number())};
    camera.aspect = std::abs(json["orthographic"]["xmag"].number_or(0.0) / half_height.number());
  } else {
    const Json angle = json["perspective"]["yfov"];
    const double degrees = angle.number() / kRadiansPerDegree;
    if (degrees <= 0 || degrees >= 180) angle.fail("must be above 0 and below pi");
    camera.projection = Perspective{degrees};
    camera.aspect = json["perspective"]["aspectRatio"].number_or(0.0);
  }
  if (camera.aspect <= 0) camera.aspect.reset();
  return camera;
}

Light read_light(Json json, const FileNode& node) {
  Light light = {name_of(json, node.json)};
  const std::string_view type = json["type"].text();
  if (type != "directional" && type != "point" && type != "spot")
    json["type"].fail("must be directional, point or spot");
  light.kind = type == "point" ? LightKind::point : type == "spot" ? LightKind::spot : LightKind::sun;
  light.intensity = json["color"].numbers_or(Vec3(1)) * json["intensity"].number_or(1.0f);
  light.range = json["range"].number_or(light.range);
  light.inner_angle = json["spot"]["innerConeAngle"].number_or(light.inner_angle);
  light.outer_angle = json["spot"]["outerConeAngle"].number_or(light.outer_angle);
  return light;
}

// Relative to the node. Without EXT_mesh_gpu_instancing there is one.
std::vector<DMat4> read_instances(const Document& document, Json node) {
  const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
  std::optional<size_t> count;
  const auto read = [&]<class Vector>(std::string_view name, std::vector<Vector>& values) {
    if (!attributes[name]) return;
    values = Accessor::read_all<Vector>(document, attributes[name]);
    if (count && count != values.size()) attributes.fail("differ in their counts");
    count = values.size();
  };
  std::vector<Vec3> translations, scales;
  std::vector<Vec4> rotations;
  read("TRANSLATION", translations);
  read("ROTATION", rotations);
  read("SCALE", scales);
  std::vector<DMat4> instances(count.value_or(1));
  translations.resize(instances.size(), Vec3(0));
  rotations.resize(instances.size(), Vec4(0, 0, 0, 1));
  scales.resize(instances.size(), Vec3(1));
  for (size_t i = 0; i < instances.size(); ++i)
    instances[i] = compose(translations[i], DVec4(rotations[i]), scales[i]);
  return instances;
}

std::vector<Joint> read_joints(const Document& document, Json skin, std::span<const FileNode> nodes) {
  const size_t count = skin["joints"].size();
  if (count == 0) skin["joints"].fail("a skin needs joints");
  const Json matrices = skin["inverseBindMatrices"];
  const std::vector<glm::mat4> inverse_binds =
      matrices ? Accessor::read_all<glm::mat4>(document, matrices) : std::vector(count, glm::mat4(1));
  if (inverse_binds.size() < count) matrices.fail("has fewer matrices than the skin has joints");
  std::vector<Joint> joints;
  joints.reserve(count);
  for (const Json joint : skin["joints"].items())
    joints.push_back({nodes[joint.index_into(document["nodes"])].in_rig, inverse_binds[joints.size()]});
  return joints;
}

// Empty if they are always zero.
Curve weights_of(const FileNode& node, Json mesh, const WeightCurves& animated) {
  if (const auto curve = animated.find(node.in_rig); curve != animated.end()) return curve->second;
  std::vector<double> weights;
  for (const Json weight : (node.json["weights"] ? node.json : mesh)["weights"].items())
    weights.push_back(weight.number());
  return std::ranges::any_of(weights, [](double x) { return x != 0; }) ? Curve::constant(weights) : Curve();
}

}  // namespace

std::vector<MeshUse> read_nodes(const Document& document, std::span<const FileNode> nodes,
                                const WeightCurves& weights, Rig& rig) {
  const std::vector<DMat4> at_rest = node_transforms(rig.nodes);
  Contents& contents = rig.contents;
  std::vector<MeshUse> meshes;
  std::map<u64, u32> rigid_meshes;
  for (const FileNode& node : nodes) {
    if (!node.is_placed) continue;
    if (const Json camera = node.json["camera"])
      contents.cameras.push_back({read_camera(camera.pick_from(document["cameras"]), node), node.in_rig});
    if (const Json light = node.json.extension("KHR_lights_punctual")["light"])
      contents.lights.push_back(
          {read_light(light.pick_from(document["extensions"]["KHR_lights_punctual"]["lights"]), node),
           node.in_rig});
    if (!node.json["mesh"]) continue;

    const Json mesh = node.json["mesh"].pick_from(document["meshes"]), skin = node.json["skin"];
    Mounted<Object> object = {{name_of(node.json, mesh), u32(meshes.size())}, node.in_rig};
    Deformer deformer = {.weights = weights_of(node, mesh, weights)};
    if (skin) {
      // Only its joints move a skinned mesh.
      deformer.joints = read_joints(document, skin.pick_from(document["skins"]), nodes);
      const Joint& first = deformer.joints[0];
      object.item.to_world = anchor_skin(deformer, at_rest[first.node] * first.inverse_bind);
      object.node = kNone;
    }
    if (skin || !deformer.weights.is_empty()) {
      meshes.push_back({mesh, u32(rig.deformers.size())});
      rig.deformers.push_back(std::move(deformer));
    } else {
      const auto [entry, is_new] = rigid_meshes.emplace(node.json["mesh"].integer(), meshes.size());
      if (is_new) meshes.push_back({mesh});
      object.item.mesh = entry->second;
    }
    for (const DMat4& instance : read_instances(document, node.json))
      contents.objects.emplace_back(object).item.to_world *= instance;
  }
  return meshes;
}

}  // namespace twinlight::gltf
