#include "io/gltf/nodes.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/gltf/accessor.h"
#include "io/gltf/node_tree.h"
#include "scene/place.h"

namespace twinlight::gltf {
namespace {

std::string name_of(Json first, Json second) {
  const std::string_view name = first["name"].text_or("");
  return std::string(name.empty() ? second["name"].text_or("") : name);
}

Camera read_camera(Json json, const Node& node) {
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
  return placed(camera, node.to_world);
}

Light read_light(Json json, const Node& node) {
  Light light = {name_of(json, node.json)};
  const std::string_view type = json["type"].text();
  if (type != "directional" && type != "point" && type != "spot")
    json["type"].fail("must be directional, point or spot");
  light.kind = type == "point" ? LightKind::point : type == "spot" ? LightKind::spot : LightKind::sun;
  light.intensity = json["color"].numbers_or(Vec3(1)) * json["intensity"].number_or(1.0f);
  light.range = json["range"].number_or(light.range);
  light.inner_angle = json["spot"]["innerConeAngle"].number_or(light.inner_angle);
  light.outer_angle = json["spot"]["outerConeAngle"].number_or(light.outer_angle);
  return placed(light, node.to_world);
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
  read("TRANSLATION", translations), read("ROTATION", rotations), read("SCALE", scales);
  std::vector<DMat4> instances(count.value_or(1));
  translations.resize(instances.size(), Vec3(0));
  rotations.resize(instances.size(), Vec4(0, 0, 0, 1));
  scales.resize(instances.size(), Vec3(1));
  for (size_t i = 0; i < instances.size(); ++i)
    instances[i] = compose(translations[i], rotations[i], scales[i]);
  return instances;
}

// A skin whose joints all move vertices alike is a plain transform. Any other is taken for its first joint's.
struct SkinPose {
  DMat4 to_world;
  bool is_exact = true;
};

bool nearly_equal(const DMat4& a, const DMat4& b) {
  const double tolerance = 1e-3 * std::max({glm::length(a[0]), glm::length(a[1]), glm::length(a[2])});
  for (int i = 0; i < 3; ++i)
    if (glm::distance(a[i], b[i]) > tolerance) return false;
  return glm::distance(a[3], b[3]) <= max_of(tolerance, 1e-5 * glm::length(a[3]));
}

SkinPose read_skin(const Document& document, Json skin, std::span<const Node> nodes) {
  const std::vector<Json> joints = skin["joints"].items();
  if (joints.empty()) skin["joints"].fail("a skin needs joints");
  const Json matrices = skin["inverseBindMatrices"];
  const std::vector<glm::mat4> inverse_binds =
      matrices ? Accessor::read_all<glm::mat4>(document, matrices) : std::vector(joints.size(), glm::mat4(1));
  if (inverse_binds.size() < joints.size()) matrices.fail("has fewer matrices than the skin has joints");
  const auto moved_by = [&](size_t i) {
    return nodes[joints[i].index_into(document["nodes"])].to_world * DMat4(inverse_binds[i]);
  };
  SkinPose pose = {moved_by(0)};
  for (size_t i = 1; i < joints.size(); ++i) pose.is_exact &= nearly_equal(pose.to_world, moved_by(i));
  return pose;
}

bool is_morphed(Json node, Json mesh) {
  return std::ranges::any_of((node["weights"] ? node : mesh)["weights"].items(),
                             [](Json weight) { return weight.number() != 0; });
}

}  // namespace

std::vector<Json> read_nodes(const Document& document, Scene& scene, const Warn& warn) {
  const std::vector<Node> nodes = read_node_tree(document);
  std::vector<Json> meshes;
  std::vector<u32> mesh_numbers(document["meshes"].size(), kNone);
  bool poses_are_exact = true;
  for (const Node& node : nodes) {
    if (!node.is_placed) continue;
    if (const Json camera = node.json["camera"])
      scene.cameras.push_back(read_camera(camera.pick_from(document["cameras"]), node));
    if (const Json light = node.json.extension("KHR_lights_punctual")["light"])
      scene.lights.push_back(
          read_light(light.pick_from(document["extensions"]["KHR_lights_punctual"]["lights"]), node));
    if (!node.json["mesh"]) continue;

    const Json mesh = node.json["mesh"].pick_from(document["meshes"]), skin = node.json["skin"];
    u32& number = mesh_numbers[node.json["mesh"].integer()];
    if (number == kNone) number = u32(meshes.size()), meshes.push_back(mesh);
    const SkinPose pose =
        skin ? read_skin(document, skin.pick_from(document["skins"]), nodes) : SkinPose{node.to_world};
    poses_are_exact &= pose.is_exact && !is_morphed(node.json, mesh);
    const std::string name = name_of(node.json, mesh);
    for (const DMat4& instance : read_instances(document, node.json))
      scene.objects.push_back({name, number, pose.to_world * instance});
  }
  if (!poses_are_exact) warn("skins and morph targets are not applied; meshes are drawn in their bind pose");
  return meshes;
}

}  // namespace twinlight::gltf
