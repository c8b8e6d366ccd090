#include "models.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/files.h"
#include "io/write_picture.h"
#include "scene/patterns.h"
#include "scene/shapes.h"

namespace twinlight::bench {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

template <class T>
std::string bytes_of(const T* values, size_t count = 1) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

std::string obj_of(const ShapeMesh& mesh, bool has_attributes) {
  std::string text;
  for (const Vec3 p : mesh.positions) text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
  if (has_attributes) {
    for (const Vec2 uv : mesh.uvs) text += fmt::format("vt {:.6f} {:.6f}\n", uv.x, uv.y);
    for (const Vec3 n : mesh.normals) text += fmt::format("vn {:.4f} {:.4f} {:.4f}\n", n.x, n.y, n.z);
  }
  for (size_t i = 0; i < mesh.indices.size(); i += 3)
    text +=
        fmt::format(fmt::runtime(has_attributes ? "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n" : "f {} {} {}\n"),
                    mesh.indices[i] + 1, mesh.indices[i + 1] + 1, mesh.indices[i + 2] + 1);
  return text;
}

std::string ply_of(const ShapeMesh& mesh) {
  std::string file = fmt::format(
      "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty "
      "float z\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      mesh.positions.size(), mesh.indices.size() / 3);
  file += bytes_of(mesh.positions.data(), mesh.positions.size());
  for (size_t i = 0; i < mesh.indices.size(); i += 3) file += '\3' + bytes_of(&mesh.indices[i], 3);
  return file;
}

// 2048x2048, in the format of the path's ending.
std::string picture(const fs::path& path, u32 seed) {
  const Image tile = noise_image({{0.1f, 0.2f, 0.5f}, {0.9f, 0.6f, 0.8f}, true}, 7, seed);
  const int side = 2 * tile.width;
  std::vector<u32> texels(size_t(side) * side);
  for (size_t i = 0; i < texels.size(); ++i)
    texels[i] = tile.texels[i / side % tile.height * tile.width + i % tile.width];
  const PictureFile file = {path, Encoding::srgb, {side, side, 4, ChannelType::uint8, texels.data()}};
  write_pictures({&file, 1});
  return std::string(as_text(read_file(path).span()));
}

std::string glb_of(const ShapeMesh& mesh, const fs::path& scratch_picture) {
  json root = json::parse(
      R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}]}],
      "materials": [{"normalTexture": {"index": 0},
                     "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}, "metallicRoughnessTexture": {"index": 2}}}]})");
  std::string binary;
  const auto add_view = [&](const std::string& bytes) {
    root["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", binary.size()}, {"byteLength", bytes.size()}});
    binary += bytes;
    binary.resize(round_up<size_t>(binary.size(), 4));
    return root["bufferViews"].size() - 1;
  };
  const auto add_accessor = [&](const auto& values, int component, const char* type) {
    const size_t view = add_view(bytes_of(values.data(), values.size()));
    root["accessors"].push_back(
        {{"bufferView", view}, {"componentType", component}, {"count", values.size()}, {"type", type}});
  };
  constexpr int kUint32 = 5125, kFloat = 5126;
  add_accessor(mesh.positions, kFloat, "VEC3");
  add_accessor(mesh.normals, kFloat, "VEC3");
  add_accessor(mesh.uvs, kFloat, "VEC2");
  add_accessor(mesh.indices, kUint32, "SCALAR");
  for (u32 i = 0; i < 3; ++i) {
    const size_t view = add_view(picture(scratch_picture, i));
    root["images"].push_back(
        {{"bufferView", view},
         {"mimeType", scratch_picture.extension() == ".png" ? "image/png" : "image/jpeg"}});
    root["textures"].push_back({{"source", i}});
  }
  root["buffers"][0]["byteLength"] = binary.size();
  std::string text = root.dump();
  text.resize(round_up<size_t>(text.size(), 4), ' ');
  const auto word = [](u32 value) { return bytes_of(&value); };
  return "glTF" + word(2) + word(28 + text.size() + binary.size()) + word(text.size()) + "JSON" + text +
         word(binary.size()) + "BIN" + '\0' + binary;
}

}  // namespace

std::vector<fs::path> write_models(const fs::path& folder) {
  const ShapeMesh mesh = torus_mesh(1000, 2);
  const std::pair<const char*, std::string> models[] = {
      {"png-textures.glb", glb_of(mesh, folder / "texture.png")},
      {"jpeg-textures.glb", glb_of(mesh, folder / "texture.jpg")},
      {"positions.obj", obj_of(mesh, false)},
      {"uvs-and-normals.obj", obj_of(mesh, true)},
      {"binary.ply", ply_of(mesh)}};
  OutputSet files;
  std::vector<fs::path> paths;
  for (const auto& [name, content] : models) files.add_text(paths.emplace_back(folder / name), content);
  files.commit();
  return paths;
}

}  // namespace twinlight::bench
