// Small scenes and settings for the tests of this folder.
#pragma once

#include <numeric>

#include "render/options.h"
#include "scene/scene.h"

namespace twinlight::test {

using OptionList = std::initializer_list<std::pair<std::string_view, std::string_view>>;

inline Settings settings_of(OptionList options) {
  Settings settings;
  for (const auto& [name, text] : options) find_option(name).apply(settings, text);
  return settings;
}

inline Scene scene_of(const std::vector<Vec3>& corners, Topology topology, const DMat4& to_world = DMat4(1)) {
  Scene scene;
  scene.positions = corners;
  scene.indices.resize(corners.size());
  std::iota(scene.indices.begin(), scene.indices.end(), 0);
  const auto count = u32(corners.size());
  scene.meshes = {{{{.topology = topology, .element_count = count / u32(topology), .vertex_count = count}}}};
  scene.objects = {{.to_world = to_world}};
  scene.materials.emplace_back();
  return scene;
}

/// Its bounds have their middle at (1, 2, 0).
inline Scene one_triangle() { return scene_of({{0, 0, 0}, {2, 0, 0}, {0, 4, 0}}, Topology::triangles); }

}  // namespace twinlight::test
