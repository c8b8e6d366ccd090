// PLY and STL, and the parts that they share.
#include <fmt/core.h>

#include <algorithm>

#include "io/mesh/triangulate.h"
#include "io/named_file.h"
#include "scene/inspect.h"
#include "scratch.h"

namespace twinlight::test {
namespace {

const std::string kSquareHeader =
    "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 1\nproperty list uchar int vertex_indices\n";
const std::string kCorners = "0 0 0\n2 0 0\n2 1 0\n0 1 0\n";
const std::string kFacet =
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex +2 0 0\nvertex 0 1e0 0\nendloop\nendfacet\n";

std::string text_ply(const std::string& header, const std::string& data) {
  return "ply\nformat ascii 1.0\n" + header + "end_header\n" + data;
}

template <class T>
std::string bytes_of(std::initializer_list<T> values, bool is_big_endian = false) {
  std::string all;
  for (const T value : values) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
    is_big_endian ? all.append(bytes.rbegin(), bytes.rend()) : all.append(bytes.begin(), bytes.end());
  }
  return all;
}

// Twice the sum of the signed areas towards +Z, and of their sizes.
DVec2 areas(std::span<const Vec3> positions, std::span<const u32> indices) {
  DVec2 sums(0);
  for (size_t i = 0; i < indices.size(); i += 3) {
    const double area =
        Triangle{{positions[indices[i]], positions[indices[i + 1]], positions[indices[i + 2]]}}.normal().z;
    sums += DVec2(area, std::abs(area));
  }
  return sums;
}

}  // namespace

TEST_CASE("a PLY is the same in every encoding, however an editor saved it") {
  const auto binary = [](bool is_big) {
    return fmt::format("ply\nformat binary_{}_endian 1.0\n{}end_header\n", is_big ? "big" : "little",
                       kSquareHeader) +
           bytes_of<float>({0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 1, 0}, is_big) + '\4' +
           bytes_of<int>({0, 1, 2, 3}, is_big);
  };
  const std::string text = text_ply(kSquareHeader, kCorners + "4 0 1 2 3");
  const Scratch scratch;
  for (const std::string& content :
       {text, "\xef\xbb\xbf" + replaced(text, "\n", " \r\n"), replaced(text, "\n", "\r"),
        replaced(text, " ", "\t "), binary(false), binary(true)}) {
    const Loaded scene(scratch.write("a.PLY", content));
    CHECK(scene.positions == std::vector<Vec3>{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {0, 1, 0}});
    CHECK(scene.indices == std::vector<u32>{0, 1, 2, 0, 2, 3});
    CHECK(scene.warnings.empty());
  }
}

TEST_CASE("a PLY's colours are sRGB, in any type, on vertices or on faces") {
  const Scratch scratch;
  for (const auto& [type, values] : {std::pair{"uchar", "0 200 255"},
                                     {"ushort", "0 51400 65535"},
                                     {"float", "0 0.7843 1"},
                                     {"float", "0 200 255"}}) {
    const std::string colors = fmt::format("property {0} red\nproperty {0} green\nproperty {0} blue\n", type);
    const Loaded point(scratch.write(
        "a.ply", text_ply("element vertex 1\nproperty float x\nproperty float y\nproperty float z\n" + colors,
                          fmt::format("1 2 3 {}", values))));
    CHECK(count_elements(point, Topology::points) == 1);
    CHECK(is_near(point.colors[0], {0, 0.5776f, 1, 1}, 1e-3));
    const Loaded face(
        scratch.write("b.ply", text_ply(kSquareHeader + colors, kCorners + "4 0 1 2 3 " + values)));
    CHECK(face.colors[face.indices[5]] == point.colors[0]);
  }
}

TEST_CASE("a PLY may have strips, edges, and elements that mean nothing to us") {
  const std::string header = "element camera 1\nproperty list uchar float view\n" +
                             replaced(kSquareHeader, "face", "tristrips") +
                             "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
  const Loaded scene(
      Scratch().write("a.ply", text_ply(header, "2 7 7\n" + kCorners + "8 0 1 3 2 -1 0 1 2\n0 2\n")));
  CHECK(areas(scene.positions, std::span(scene.indices).first(9)) == DVec2(6, 6));
  CHECK(count_elements(scene, Topology::lines) == 1);
}

TEST_CASE("survey coordinates keep their millimetres") {
  const Scratch scratch;
  const std::string header = replaced(kSquareHeader, "float", "double");
  const std::string corners = "10000000.001 5e6 0\n10000000.004 5e6 0\n10000000.004 5000000.002 0\n";
  for (const fs::path& file :
       {scratch.write("a.ply", text_ply(header, corners + "1e7 5e6 0\n3 0 1 2")),
        scratch.write("a.stl", "solid\nouter loop\nvertex " + replaced(corners, " 0\n1", " 0\nvertex 1") +
                                   "endloop\nendsolid")}) {
    const Loaded scene(file);
    CHECK(is_near(DVec3(scene.objects[0].to_world * DVec4(scene.positions[2], 1)),
                  {10000000.004, 5000000.002, 0}));
  }
}

TEST_CASE("a broken PLY or STL is refused, with the place") {
  const Scratch scratch;
  const auto ply = [&](const std::string& header, const std::string& data) {
    return Loaded(scratch.write("a.ply", text_ply(header, data)));
  };
  CHECK_FILE_ERROR(ply(kSquareHeader, kCorners + "3 0 1 4"), "line 14: there is no vertex 4");
  CHECK_FILE_ERROR(ply(kSquareHeader, "0 0 0\n1,5 0 0\n2 1 0\n"), "line 11: expected a number, got \"1,5\"");
  CHECK_FILE_ERROR(ply(kSquareHeader, kCorners + "3 0 1"), "the file ends");
  CHECK_FILE_ERROR(ply(kSquareHeader, kCorners + "3 0 1 2\n3 0 2 3"), "line 15: there are more numbers");
  CHECK_FILE_ERROR(ply("elment face 1\n", ""), "line 3: \"elment\" is no keyword");
  CHECK_FILE_ERROR(ply(kSquareHeader, kCorners + "-1 0 1"), "cannot have -1 entries");
  CHECK_FILE_ERROR(ply(replaced(kSquareHeader, "vertex 4", "vertex 4000000000"), kCorners),
                   "promises 4000000000");
  CHECK_FILE_ERROR(ply(replaced(kSquareHeader, "float y", "flaot y"), ""), "line 5: \"flaot\" is no type");
  CHECK_FILE_ERROR(Loaded(scratch.write("b.ply", "ply\nformat binary_big_endian 1.0\n" + kSquareHeader +
                                                     "end_header\n" + std::string(50, '\3'))),
                   "byte 49 after the header");
  CHECK_FILE_ERROR(Loaded(scratch.write("a.stl", "solid a\n" + kFacet)), "before \"endsolid\"");
  CHECK_FILE_ERROR(Loaded(scratch.write("a.stl", "solid a\n" + replaced(kFacet, "vertex 0 0 0\n", ""))),
                   "line 6: a facet must have 3");
  CHECK_FILE_ERROR(Loaded(scratch.write("a.stl", std::string(80, ' ') + bytes_of<u32>({1u << 30}))),
                   "promises 1073741824");
}

TEST_CASE("an STL is binary or text, whatever its first word") {
  const Scratch scratch;
  const std::string binary = "solid " + std::string(74, 'x') + bytes_of<u32>({1}) +
                             bytes_of<float>({0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0}) + "..";
  for (const std::string& content :
       {binary, "solid\n" + kFacet + "endsolid",
        "\xef\xbb\xbfSOLID a\r\n" + replaced(kFacet, "vertex", "VERTEX") + "ENDSOLID a\r\n"})
    CHECK(Loaded(scratch.write("a.stl", content)).positions ==
          std::vector<Vec3>{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}});

  const Loaded two(scratch.write("a.stl", "solid left part\n" + kFacet + "endsolid left part\nsolid\n" +
                                              kFacet + kFacet + "endsolid\n"));
  CHECK(two.objects[0].name == "left part");
  CHECK(two.meshes[two.objects[1].mesh].primitives[0].element_count == 2);
}

TEST_CASE("a concave polygon is covered exactly, from any first corner") {
  std::vector<Vec3> comb = {{0, 0, 0}, {5, 0, 0}, {5, 3, 0}, {4, 3, 0}, {4, 1, 0}, {3, 1, 0},
                            {3, 3, 0}, {2, 3, 0}, {2, 1, 0}, {1, 1, 0}, {1, 3, 0}, {0, 3, 0}};
  std::vector<Vec3> frame = {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0},
                             {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}};
  std::vector<Vec3> dart = {{0, 0, 0}, {2, 1, 0}, {4, 0, 0}, {2, 3, 0}};
  for (const auto& [outline, area] : {std::pair{&comb, 11}, {&frame, 8}, {&dart, 4}})
    for (size_t start = 0; start < outline->size(); ++start) {
      std::ranges::rotate(*outline, outline->begin() + 1);
      std::vector<u32> triangles;
      triangulate(*outline, triangles);
      CHECK(triangles.size() == 3 * (outline->size() - 2));
      CHECK(areas(*outline, triangles) == DVec2(2 * area));
    }
}

TEST_CASE("a texture is found as people name it, and a missing one is named") {
  const Scratch scratch;
  const fs::path file = scratch.write("model/Maps/Küche 1.png", "");
  const Reach reach(scratch / "model/a.obj");
  for (const char* name :
       {"Maps/Küche 1.png", ".\\maps\\Küche 1.PNG", "C:\\Users\\someone\\maps\\Küche 1.png",
        "/home/someone/Maps/Küche 1.png", "../model/Maps/Küche 1.png"})
    CHECK(fs::equivalent(find_named_file(scratch / "model", name, reach), file));
  CHECK(!reach.has(find_named_file(scratch / "model", scratch.write("elsewhere/a.png", ""), reach)));

  const Loaded scene(scratch.write("a.ply", text_ply("comment TextureFile <this> b.png\n" + kSquareHeader +
                                                         "property list uchar float texcoord\n",
                                                     kCorners + "3 0 1 2 6 0 0 1 0 1 0.25")));
  CHECK(scene.uvs[scene.indices[2]] == Vec2(1, 0.75f));
  REQUIRE(scene.warnings.size() == 1);
  CHECK(scene.warnings[0].find("\"a b.png\": not found") != std::string::npos);
}

}  // namespace twinlight::test
