#include "models.h"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "io/load_scene.h"

namespace twinlight::bench {
namespace {

Scene read_model(const char* file, const std::optional<Camera>& camera = {}) {
  const char* data = std::getenv("TWINLIGHT_DATA");
  if (!data) throw UsageError("set TWINLIGHT_DATA to the folder that holds bench/sponza.glb");
  Scene scene = load_scene(std::filesystem::path(data) / "bench" / file,
                           [](const std::string& message) { fmt::print(stderr, "{}\n", message); });
  if (camera) scene.cameras = {*camera};
  return scene;
}

}  // namespace

const Scene& sponza() {
  static const Scene scene =
      read_model("sponza.glb", Camera{"", look_at({-9, 2, -0.3}, {10, 4.5, -0.3}), Perspective{60}});
  return scene;
}

const Scene& dragon() {
  static const Scene scene =
      read_model("dragon.glb", Camera{"", look_at({-0.006, 0.15, 0.2}, {-0.006, 0.122, 0}), Perspective{45}});
  return scene;
}

const Scene& staircase() {
  static const Scene scene = read_model("staircase.glb");
  return scene;
}

Scene bare(Scene scene) {
  scene.materials = {Material{}};
  scene.material_names = {"plain"};
  scene.textures.clear();
  scene.images.clear();
  for (Mesh& mesh : scene.meshes)
    for (Primitive& primitive : mesh.primitives) primitive.material = 0;
  return scene;
}

Scene as_soup(Scene scene) {
  const std::vector<Vec3> positions = std::exchange(scene.positions, {});
  const std::vector<u32> indices = std::exchange(scene.indices, {});
  scene.normals.clear();
  scene.tangents.clear();
  scene.colors.clear();
  scene.uvs.clear();
  for (Mesh& mesh : scene.meshes)
    for (Primitive& primitive : mesh.primitives) {
      const u32 first = u32(scene.indices.size()), corners = 3 * primitive.element_count;
      for (u32 corner = 0; corner < corners; ++corner) {
        scene.positions.push_back(
            positions[primitive.first_position + indices[primitive.first_index + corner]]);
        scene.indices.push_back(corner);
      }
      primitive = {.material = primitive.material,
                   .first_index = first,
                   .element_count = primitive.element_count,
                   .first_position = first,
                   .vertex_count = corners};
    }
  return scene;
}

Scene in_studio(Scene scene) {
  scene.environment = Environment::studio();
  return scene;
}

Scene with_sun(Scene scene) {
  scene.lights.push_back(
      {.kind = LightKind::sun, .intensity = {3, 2.8f, 2.5f}, .direction = unit({0.3f, -1, -0.2f})});
  return scene;
}

}  // namespace twinlight::bench
