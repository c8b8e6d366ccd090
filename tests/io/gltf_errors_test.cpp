#include <sys/stat.h>

#include "gltf_builder.h"

namespace twinlight::test {

TEST_CASE("a fault names the file and the JSON path") {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"/accessors/0/count", "4", "a.glb: /accessors/0/count: 4 elements end at byte 48"},
      {"/accessors/0/count", "1e15", "/accessors/0/count: 1000000000000000 is too many"},
      {"/accessors/0/count", "-1", "/accessors/0/count: must be a whole number"},
      {"/accessors/0/count", "null", "/accessors/0/count: is missing"},
      {"/accessors/0", R"({"count": 2e9, "type": "VEC3"})", "without a buffer view"},
      {"/accessors/0/type", R"("VEC2")", "/meshes/0/primitives/0/attributes/POSITION: has elements of 2"},
      {"/accessors/0/componentType", "1", "/accessors/0/componentType: 1 is not"},
      {"/bufferViews/0/byteLength", "99", "/bufferViews/0: ends at byte 99"},
      {"/bufferViews/0/byteStride", "4", "stride is 4"},
      {"/meshes/0/primitives/0/material", "0", "/material: is 0, but /materials has 0 items"},
      {"/meshes/0/primitives/0/mode", "7", "/mode: must be from 0 to 6"},
      {"/nodes", R"([{"children": [1]}, {"children": [0]}])", "/nodes/0: is its own ancestor"},
      {"/nodes", R"([{"children": [2]}, {"children": [2]}, {}])", "/nodes/1/children/0: node 2 is already"},
      {"/nodes/0/scale", "[1, 2]", "/nodes/0/scale: must have 3 numbers"},
      {"/nodes/0/scale", "[1e300, 1, 1]", "a.glb: object 1 has a transform that is not finite"},
      {"/asset/version", R"("1.0")", "only glTF 2"},
      {"/extensionsRequired", R"(["ACME_new\nline"])", R"("ACME_new\nline" is not supported)"}};
  for (const auto& [pointer, value, message] : cases) {
    Gltf file;
    file[pointer] = json::parse(value);
    CHECK_FILE_ERROR(file.load(), message);
  }
}

TEST_CASE("indices and attributes must match the positions") {
  Gltf file;
  file.primitive()["indices"] = file.add_accessor<u16>({0, 1, 3}, kUint16, "SCALAR", 3);
  CHECK_FILE_ERROR(file.load(), "/indices: holds the index 3, but there are 3 vertices");
  file.primitive()["attributes"]["NORMAL"] = file.add_accessor<float>({0, 0, 1}, kFloat, "VEC3", 1);
  CHECK_FILE_ERROR(file.load(), "/NORMAL: has 1 elements, but POSITION has 3");
}

TEST_CASE("unsupported optional extensions share one warning, which may throw") {
  Gltf file;
  file["/extensionsUsed"] = {"ACME_a", "KHR_materials_ior", "ACME_b"};
  const Loaded scene = file.load();
  REQUIRE(scene.warnings.size() == 1);
  CHECK(scene.warnings[0].ends_with(R"(a.glb: ignoring unsupported extensions: "ACME_a", "ACME_b")"));
  CHECK_THROWS_WITH(load_scene(file.scratch / "a.glb", [](const std::string&) { throw FileError("strict"); }),
                    "strict");
}

TEST_CASE("buffers come from data URIs and regular files alone") {
  Gltf file;
  const auto load = [&](const char* uri) {
    file["/buffers/0/uri"] = uri;
    return Loaded(file.scratch.write("A.GLTF", "\xef\xbb\xbf" + file.text() + "\r\n"));
  };
  const std::vector<Vec3> triangle = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  file.scratch.write("b c.bin", file.binary());
  CHECK(load("b%20c.bin").positions == triangle);
  CHECK(load("data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA")
            .positions == triangle);
  CHECK_FILE_ERROR(load("data:;base64,A!AA"), "not valid base64");
  CHECK_FILE_ERROR(load("absent.bin"), R"(/buffers/0/uri: "absent.bin": No such file)");
  CHECK_FILE_ERROR(load("scheme://"), "only paths of local files");
  REQUIRE(mkfifo((file.scratch / "pipe").c_str(), 0600) == 0);
  CHECK_FILE_ERROR(load("pipe"), "is not a regular file");
}

TEST_CASE("what is no model says so") {
  const Scratch scratch;
  CHECK_FILE_ERROR(Loaded(scratch / "absent.glb"), "absent.glb: No such file");
  CHECK_FILE_ERROR(Loaded(scratch.write("a.txt", "x")), ".gltf, .glb, .obj, .ply, .stl, .fbx or .dae");
  CHECK_FILE_ERROR(Loaded(scratch.write("a.glb", "")), "a.glb: the file is empty");
  CHECK_FILE_ERROR(Loaded(scratch.write("a.gltf", "{\n,")), "line 2, column 1");
  CHECK_FILE_ERROR(Loaded(scratch.write("a.glb", "version https://git-lfs")), "Git LFS");
}

TEST_CASE("a GLB that is cut anywhere is an error") {
  Gltf file;
  const std::string whole = file.glb();
  for (size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_AS(Loaded(file.scratch.write("a.glb", whole.substr(0, size))), FileError);
}

}  // namespace twinlight::test
