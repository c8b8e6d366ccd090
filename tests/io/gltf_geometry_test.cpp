#include <meshoptimizer.h>

#include "gltf_builder.h"
#include "scene/inspect.h"

namespace twinlight::test {

TEST_CASE("every primitive mode becomes a list") {
  const std::tuple<int, Topology, std::vector<u32>> cases[] = {
      {0, Topology::points, {0, 1, 2, 3, 4}},
      {1, Topology::lines, {0, 1, 2, 3}},
      {2, Topology::lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 0}},
      {3, Topology::lines, {0, 1, 1, 2, 2, 3, 3, 4}},
      {4, Topology::triangles, {0, 1, 2}},
      {5, Topology::triangles, {0, 1, 2, 1, 3, 2, 2, 3, 4}},
      {6, Topology::triangles, {1, 2, 0, 2, 3, 0, 3, 4, 0}}};
  for (auto [mode, topology, expected] : cases) {
    Gltf file;
    file.primitive()["attributes"]["POSITION"] = file.add_accessor(std::vector<float>(15), kFloat, "VEC3", 5);
    file.primitive()["mode"] = mode;
    const Loaded plain = file.load();
    CHECK(plain.meshes[0].primitives[0].topology == topology);
    CHECK(indices_of(plain, plain.meshes[0].primitives[0]) == expected);

    file.primitive()["indices"] = file.add_accessor<u8>({4, 3, 2, 1, 0}, kUint8, "SCALAR", 5);
    for (u32& index : expected) index = 4 - index;
    const Loaded indexed = file.load();
    CHECK(indices_of(indexed, indexed.meshes[0].primitives[0]) == expected);
  }
}

TEST_CASE("quantized, interleaved and three-channel attributes") {
  Gltf file;
  json& attributes = file.primitive()["attributes"];
  attributes["POSITION"] = file.add_accessor<short>({1, 2, -3, 99, 4, 5, 6, 99, 7, 8, 9}, kInt16, "VEC3", 3);
  file["/bufferViews/1/byteStride"] = 8;
  attributes["NORMAL"] =
      file.add_accessor<signed char>({127, 0, -128, 0, 0, 0, 0, 0, 0}, kInt8, "VEC3", 3, true);
  attributes["COLOR_0"] = file.add_accessor<u8>({255, 51, 0, 0, 0, 0, 0, 0, 0}, kUint8, "VEC3", 3, true);
  attributes["TEXCOORD_1"] =
      file.add_accessor<u16>({7, 7, 65535, 13107, 0, 0, 0, 0}, kUint16, "VEC2", 3, true);
  file["/accessors/4/byteOffset"] = 4;
  const Loaded scene = file.load();
  CHECK(scene.positions == std::vector<Vec3>{{1, 2, -3}, {4, 5, 6}, {7, 8, 9}});
  CHECK(scene.normals[0] == Vec3(1, 0, -1));
  CHECK(scene.colors[0] == Vec4(1, 0.2f, 0, 1));
  CHECK(scene.meshes[0].primitives[0].first_uv[0] == kNone);
  CHECK(scene.uvs[scene.meshes[0].primitives[0].first_uv[1]] == Vec2(1, 0.2f));
}

TEST_CASE("a sparse accessor replaces values, or zeros") {
  Gltf file;
  const int places = file.add_view<u16>({2}), values = file.add_view<float>({7, 8, 9});
  file["/accessors/0/sparse"] = {{"count", 1},
                                 {"indices", {{"bufferView", places}, {"componentType", kUint16}}},
                                 {"values", {{"bufferView", values}}}};
  CHECK(file.load().positions == std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {7, 8, 9}});
  file["/accessors/0"].erase("bufferView");
  CHECK(file.load().positions == std::vector<Vec3>{{0, 0, 0}, {0, 0, 0}, {7, 8, 9}});
  file["/accessors/0/count"] = 2;
  file.primitive()["mode"] = 0;
  CHECK_FILE_ERROR(file.load(), "/accessors/0/sparse/indices: holds 2");
}

TEST_CASE("primitives share accessors, come triangles first, and get the default material") {
  const Loaded scene = Gltf()
                           .with(R"({"materials": [{"name": "a"}], "meshes": [{"primitives": [
      {"attributes": {"POSITION": 0}, "mode": 0}, {"attributes": {"POSITION": 0}},
      {"attributes": {"POSITION": 0}, "mode": 1}, {"attributes": {"POSITION": 0}, "material": 0},
      {"attributes": {}}]}]})")
                           .load();
  CHECK(scene.positions.size() == 3);
  CHECK(scene.material_names == std::vector<std::string>{"a", "default"});
  std::vector<std::pair<int, u32>> order;
  for (const Primitive& p : scene.meshes[0].primitives) order.emplace_back(int(p.topology), p.material);
  CHECK(order == decltype(order){{3, 1}, {3, 0}, {2, 1}, {1, 1}});
}

TEST_CASE("a meshopt view is decoded whole or in part, and may not lie about its size") {
  const std::vector<Vec3> positions = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {0, 1, 0}};
  std::vector<u8> packed(meshopt_encodeVertexBufferBound(4, sizeof(Vec3)));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 4, sizeof(Vec3)));
  for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    Gltf file;
    file.add_view(packed);
    json extension = file["/bufferViews/1"];
    extension.update({{"mode", "ATTRIBUTES"}, {"count", 4}, {"byteStride", 12}});
    file["/bufferViews/0/extensions"][name] = extension;
    CHECK(file.load().positions == std::vector(positions.begin(), positions.end() - 1));
    file["/accessors/0/count"] = 4;
    CHECK(file.load().positions == positions);
    file["/bufferViews/0/extensions"][name]["count"] = 1'000'000'000;
    CHECK_FILE_ERROR(file.load(), "1000000000 elements cannot come from");
  }
}

TEST_CASE("an element with a NaN vertex keeps its number and leaves the bounds alone") {
  Gltf file;
  const int broken = file.add_accessor<float>({NAN, 0, 0, 5, 5, 5, 6, 5, 5, 5, 6, 5}, kFloat, "VEC3", 4);
  const int sound = file.add_accessor(std::vector<float>(12, 5), kFloat, "VEC3", 4);
  const int indices = file.add_accessor<u32>({0, 2, 3, 1, 2, 3}, kUint32, "SCALAR", 6);
  for (const int i : {0, 1})
    file["/meshes/0/primitives"][i] = {{"attributes", {{"POSITION", i ? sound : broken}}},
                                       {"indices", indices}};
  const Loaded scene = file.load();
  CHECK(indices_of(scene, scene.meshes[0].primitives[0]) == std::vector<u32>{2, 2, 2, 1, 2, 3});
  CHECK(indices_of(scene, scene.meshes[0].primitives[1]) == std::vector<u32>{0, 2, 3, 1, 2, 3});
  CHECK(world_bounds(scene).low == DVec3(5));
  CHECK(scene.positions[0] == Vec3(0));
  CHECK(scene.warnings.size() == 1);
}

}  // namespace twinlight::test
