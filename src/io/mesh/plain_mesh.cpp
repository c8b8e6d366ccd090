#include "io/mesh/plain_mesh.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <array>

#include "core/color.h"

namespace twinlight {

float white_of_floats(const std::vector<Vec4>& colors) {
  return std::ranges::any_of(colors, [](Vec4 color) { return largest(Vec3(color)) > 1.5f; }) ? 255 : 1;
}

void decode_colors(std::vector<Vec4>& colors, float white) {
  const auto decoded = [white](float stored) { return srgb_to_linear(saturate(stored / white)); };
  std::array<float, 256> of_byte;
  for (int byte = 0; byte < 256; ++byte) of_byte[byte] = decoded(float(byte));
  tbb::parallel_for_each(colors, [&](Vec4& color) {
    for (int i = 0; i < 3; ++i) {
      const int byte = int(clamp_to(color[i], 0.0f, 255.0f));
      color[i] = float(byte) == color[i] ? of_byte[byte] : decoded(color[i]);
    }
  });
}

void whiten_under_colors(Scene& scene) {
  std::vector<u32> copies(scene.materials.size(), kNone);
  for (Mesh& mesh : scene.meshes)
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.first_color == kNone) continue;
      u32& copy = copies[primitive.material];
      if (copy == kNone) {
        copy = u32(scene.materials.size());
        scene.materials.push_back(Material(scene.materials[primitive.material]));
        scene.materials.back().base_color = Vec4(Vec3(1), scene.materials.back().base_color.w);
        scene.material_names.push_back(scene.material_names[primitive.material] + " with vertex colours");
      }
      primitive.material = copy;
    }
}

}  // namespace twinlight
