// Small glTF files, made in code.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "scratch.h"

namespace twinlight::test {

using nlohmann::json;

inline constexpr int kInt8 = 5120, kUint8 = 5121, kInt16 = 5122, kUint16 = 5123, kUint32 = 5125,
                     kFloat = 5126;

/// Starts as one node with one triangle, whose positions are accessor 0.
class Gltf {
 public:
  Gltf() { add_accessor<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}, kFloat, "VEC3", 3); }

  json& operator[](const char* pointer) { return root_[json::json_pointer(pointer)]; }
  json& primitive() { return (*this)["/meshes/0/primitives/0"]; }
  /// Merges JSON text into the file's, as in RFC 7396.
  Gltf& with(std::string_view patch) {
    root_.merge_patch(json::parse(patch));
    return *this;
  }

  template <class T>
  int add_view(const std::vector<T>& values) {
    const size_t size = values.size() * sizeof(T);
    root_["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", size}});
    binary_.append(reinterpret_cast<const char*>(values.data()), size);
    binary_.resize(round_up<size_t>(binary_.size(), 4));
    return int(root_["bufferViews"].size()) - 1;
  }
  template <class T>
  int add_accessor(const std::vector<T>& values, int component, const char* type, int count,
                   bool normalized = false) {
    const int view = add_view(values);
    root_["accessors"].push_back({{"bufferView", view},
                                  {"componentType", component},
                                  {"type", type},
                                  {"count", count},
                                  {"normalized", normalized}});
    return int(root_["accessors"].size()) - 1;
  }

  std::string glb() {
    root_["buffers"][0] = {{"byteLength", binary_.size()}};
    std::string text = root_.dump();
    text.resize(round_up<size_t>(text.size(), 4), ' ');
    const auto word = [](u32 x) { return std::string(reinterpret_cast<const char*>(&x), 4); };
    return fmt::format("glTF{}{}{}JSON{}{}BIN{}{}", word(2), word(28 + text.size() + binary_.size()),
                       word(text.size()), text, word(binary_.size()), '\0', binary_);
  }
  std::string text() const { return root_.dump(); }
  const std::string& binary() const { return binary_; }
  Loaded load(const Selection& selection = {}) { return Loaded(scratch.write("a.glb", glb()), selection); }

  Scratch scratch;

 private:
  json root_ =
      json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                               "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})");
  std::string binary_;
};

inline std::vector<u32> indices_of(const Scene& scene, const Primitive& primitive) {
  const auto first = scene.indices.begin() + primitive.first_index;
  return {first, first + primitive.element_count * int(primitive.topology)};
}

}  // namespace twinlight::test
