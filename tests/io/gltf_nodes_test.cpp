#include "gltf_builder.h"

namespace twinlight::test {

TEST_CASE("the default scene's nodes are placed in the file's order, in double precision") {
  const Loaded scene = Gltf()
                           .with(R"({"scene": 1, "scenes": [{"nodes": [1]}, {"nodes": [2]}], "nodes": [
      {"name": "child", "mesh": 0, "translation": [1, 0, 0]},
      {"name": "elsewhere", "mesh": 0},
      {"name": "parent", "mesh": 0, "children": [0], "translation": [10000000.125, 0, 0],
       "rotation": [0, 0, 0.7071067811865476, 0.7071067811865476], "scale": [2, 3, 4]}]})")
                           .load();
  REQUIRE(scene.objects.size() == 2);
  CHECK(scene.meshes.size() == 1);
  CHECK(scene.objects[0].name == "child");
  CHECK(is_near(scene.objects[0].to_world * DVec4(0, 1, 1, 1), {9999997.125, 2, 4, 1}));
}

TEST_CASE("a deep chain of nodes needs no deep stack") {
  Gltf file;
  constexpr int kDepth = 50'000;
  json& nodes = file["/nodes"];
  for (int i = 1; i <= kDepth; ++i) nodes.push_back({{"children", {i - 1}}, {"translation", {1, 0, 0}}});
  file["/scenes/0/nodes/0"] = kDepth;
  CHECK(file.load().objects.at(0).to_world[3].x == kDepth);
}

TEST_CASE("GPU instances lie within their node") {
  Gltf file;
  file["/nodes/0/translation"] = {0, 0, 5};
  file["/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes"] = {
      {"TRANSLATION", 0},
      {"SCALE", file.add_accessor<float>({1, 1, 1, 2, 2, 2, 3, 3, 3}, kFloat, "VEC3", 3)}};
  const Loaded scene = file.load();
  REQUIRE(scene.objects.size() == 3);
  CHECK(scene.objects[2].to_world * DVec4(1, 0, 0, 1) == DVec4(3, 1, 5, 1));
}

TEST_CASE("cameras and lights follow their nodes, but not their scale") {
  const Loaded scene = Gltf()
                           .with(R"({"scenes": [{"nodes": [0, 1]}], "nodes": [
      {"name": "node", "camera": 1, "matrix": [0,0,-2,0, 0,3,0,0, 4,0,0,0, 1,2,3,1],
       "extensions": {"KHR_lights_punctual": {"light": 0}}},
      {"camera": 0, "scale": [0, 0, 0]}],
    "cameras": [{"name": "flat", "type": "orthographic", "orthographic": {"xmag": 6, "ymag": 2}},
                {"type": "perspective", "perspective": {"yfov": 1.5707963267948966}}],
    "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "color": [1, 0.5, 0], "intensity": 8,
                                                       "range": 9, "spot": {"outerConeAngle": 0.5}}]}}})")
                           .load();
  REQUIRE(scene.cameras.size() == 2);
  CHECK(scene.cameras[0].name == "node");
  CHECK(scene.cameras[0].to_world == DMat4(0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 2, 3, 1));
  CHECK(std::get<Perspective>(scene.cameras[0].projection).fov_y_degrees == doctest::Approx(90));
  CHECK(!scene.cameras[0].aspect);
  CHECK(scene.cameras[1].to_world == DMat4(1));
  CHECK(std::get<Orthographic>(scene.cameras[1].projection).height == 4);
  CHECK(scene.cameras[1].aspect == 3);
  const Light& light = scene.lights.at(0);
  CHECK(light.kind == LightKind::spot);
  CHECK(light.intensity == Vec3(8, 4, 0));
  CHECK(light.position == DVec3(1, 2, 3));
  CHECK(light.direction == Vec3(-1, 0, 0));
  CHECK(light.range == 9);
  CHECK(light.outer_angle == 0.5f);
}

}  // namespace twinlight::test
