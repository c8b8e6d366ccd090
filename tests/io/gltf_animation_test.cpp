#include <numbers>

#include "gltf_builder.h"
#include "scene/inspect.h"
#include "scene/pose.h"

namespace twinlight::test {
namespace {

void animate(Gltf& file, int node, const char* path, const char* interpolation,
             const std::vector<float>& values, int clip = 0) {
  const int width = path == std::string("rotation") ? 4 : path == std::string("weights") ? 1 : 3;
  const int times = file.add_accessor<float>({1, 3}, kFloat, "SCALAR", 2);
  const int output = file.add_accessor(values, kFloat,
                                       width == 4   ? "VEC4"
                                       : width == 3 ? "VEC3"
                                                    : "SCALAR",
                                       int(values.size()) / width);
  json& animation = file["/animations"][clip];
  animation["channels"].push_back(
      {{"sampler", animation["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
  animation["samplers"].push_back({{"input", times}, {"output", output}, {"interpolation", interpolation}});
}

DVec3 corner_of(const Scene& scene, int corner, int object = 0) {
  const Primitive& primitive = scene.meshes[scene.objects.at(object).mesh].primitives.at(0);
  const u32 vertex = primitive.first_position + scene.indices[primitive.first_index + corner];
  return scene.objects[object].to_world * DVec4(scene.positions[vertex], 1);
}

DVec3 corner_at(Gltf& file, double time, int corner) {
  Loaded scene = file.load({.plays = true});
  pose(scene, time);
  return corner_of(scene, corner);
}

void add_joints(Gltf& file, int set, const std::vector<u8>& joints, const std::vector<float>& weights) {
  file.primitive()["attributes"][fmt::format("JOINTS_{}", set)] =
      file.add_accessor(joints, kUint8, "VEC4", 3);
  file.primitive()["attributes"][fmt::format("WEIGHTS_{}", set)] =
      file.add_accessor(weights, kFloat, "VEC4", 3);
}

}  // namespace

TEST_CASE("each interpolation follows its formula, and holds beyond its ends") {
  const std::tuple<const char*, std::vector<float>, double> cases[] = {
      {"STEP", {2, 0, 0, 6, 0, 0}, 2},
      {"LINEAR", {2, 0, 0, 6, 0, 0}, 3},
      // At t = 1/4 the weights are 27/32, 9/64, 5/32 and -3/64, and the slopes count for two seconds.
      {"CUBICSPLINE",
       {9, 0, 0, 2, 0, 0, 1, 0, 0, 4, 0, 0, 6, 0, 0, 9, 0, 0},
       2 * 27 / 32.0 + 2 * 9 / 64.0 + 6 * 5 / 32.0 - 8 * 3 / 64.0}};
  for (const auto& [interpolation, values, expected] : cases) {
    Gltf file;
    file["/nodes/0/scale"] = {1, 5, 1};
    animate(file, 0, "translation", interpolation, values);
    CHECK(corner_at(file, 1.5, 2) == DVec3(expected, 5, 0));
    CHECK(corner_at(file, 0, 0).x == 2);
    CHECK(corner_at(file, 3, 0).x == 6);
    CHECK(corner_at(file, 99, 0).x == 6);
    CHECK(corner_of(file.load(), 0).x == 0);
  }
}

TEST_CASE("a rotation turns evenly, the shorter way round") {
  Gltf file;
  const float half = std::numbers::sqrt2_v<float> / 2;
  animate(file, 0, "rotation", "LINEAR", {0, 0, 0, 1, 0, 0, -half, -half});
  const double angle = std::numbers::pi / 8;
  CHECK(is_near(corner_at(file, 1.5, 1), {std::cos(angle), std::sin(angle), 0}));
}

TEST_CASE("a clip is chosen by name or number, and carries children, cameras and lights") {
  Gltf file;
  file.with(R"({"scenes": [{"nodes": [1]}], "cameras": [{"type": "perspective", "perspective": {"yfov": 1}}],
      "nodes": [{"mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}, {"children": [0]}],
      "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}})");
  animate(file, 0, "translation", "STEP", {1, 0, 0, 1, 0, 0});
  animate(file, 1, "translation", "STEP", {0, 2, 0, 0, 2, 0}, 1);
  file["/animations/1/name"] = "rise";
  for (const auto& [wish, place] :
       {std::pair{"1", DVec3(1, 0, 0)}, {"rise", {0, 2, 0}}, {"all", {1, 2, 0}}}) {
    const Loaded scene = file.load({.animations = {wish}});
    CHECK(corner_of(scene, 0) == place);
    CHECK(DVec3(scene.cameras.at(0).to_world[3]) == place);
    CHECK(scene.lights.at(0).position == place);
  }
  CHECK_THROWS_WITH_AS(file.load({.animations = {"fall"}}), doctest::Contains("the input has 1, 'rise'"),
                       UsageError);
}

TEST_CASE("morph targets follow the mesh's weights, then the node's, then an animation's") {
  Gltf file;
  file.with(R"({"scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0}, {"mesh": 0, "weights": [0, 2]}]})");
  const int forward = file.add_accessor<float>({0, 0, 1, 0, 0, 1, 0, 0, 1}, kFloat, "VEC3", 3);
  file.primitive()["attributes"]["NORMAL"] = forward;
  file.primitive()["targets"] = {{{"POSITION", 0}, {"NORMAL", 0}}, {{"POSITION", forward}}};
  file["/meshes/0/weights"] = {0.75, 0};
  const Loaded scene = file.load();
  CHECK(corner_of(scene, 1, 0) == DVec3(1.75, 0, 0));
  CHECK(corner_of(scene, 1, 1) == DVec3(1, 0, 2));
  CHECK(is_near(scene.normals[scene.meshes[0].primitives[0].first_normal + 1], {0.6f, 0, 0.8f}));
  animate(file, 0, "weights", "LINEAR", {0, 0, 1, 4});
  CHECK(corner_at(file, 2, 1) == DVec3(1.5, 0, 2));
}

TEST_CASE("a skin blends its joints, and ignores its own node") {
  Gltf file;
  file.with(R"({"scenes": [{"nodes": [0, 1, 2]}], "skins": [{"joints": [1, 2]}], "nodes": [
      {"mesh": 0, "skin": 0, "translation": [0, 50, 0]}, {"translation": [10, 0, 0], "scale": [2, 2, 2]},
      {"translation": [0, 0, 4]}]})");
  add_joints(file, 0, std::vector<u8>(12), {1, 0, 0, 0, 1, 0, 0, 0, 0.25, 0, 0, 0});
  CHECK(world_bounds(file.load()).low == DVec3(10, 0, 0));
  CHECK(world_bounds(file.load()).high == DVec3(12, 2, 0));

  add_joints(file, 1, {9, 9, 9, 9, 9, 9, 9, 9, 0, 1, 0, 0}, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0.75, 0, 0});
  CHECK(corner_of(file.load(), 2) == DVec3(2.5, 1.25, 3));
  file["/skins/0/inverseBindMatrices"] = file.add_accessor<glm::mat4>(
      {glm::mat4(1), glm::mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1)}, kFloat, "MAT4", 2);
  animate(file, 2, "scale", "LINEAR", {1, 1, 1, 9, 9, 9});
  animate(file, 2, "translation", "LINEAR", {0, 0, 0, 0, 0, 8});
  CHECK(corner_at(file, 3, 2) == DVec3(2.5, 0.5, 6));

  add_joints(file, 1, std::vector<u8>(12, 2), std::vector<float>(12, 1));
  CHECK_FILE_ERROR(file.load(), "JOINTS_1: names joint 2, but the skin has 2");
}

TEST_CASE("a broken animation is an error only when it plays") {
  Gltf file;
  animate(file, 0, "scale", "CUBICSPLINE", {1, 1, 1, 2, 2, 2});
  CHECK(file.load().rig.nodes.empty());
  CHECK_FILE_ERROR(file.load({.plays = true}),
                   "/animations/0/samplers/0/output: has 2 elements, but its times need 6");
}

}  // namespace twinlight::test
