// Public models and environments.
#include <algorithm>

#include "io/pictures/ktx.h"
#include "io/read_environment.h"
#include "scene/inspect.h"
#include "scene/pose.h"
#include "scratch.h"
#include "support/data.h"

namespace twinlight::test {

TEST_CASE("every sample has its triangle count" * needs_data()) {
  std::ifstream table(data_file("expected.tsv"));
  int checked = 0;
  for (std::string name, rest; std::getline(table, name, '\t') && std::getline(table, rest);) {
    if (name == "file") continue;
    CAPTURE(name);
    ++checked;
    if (rest.find("KHR_texture_basisu") != std::string::npos && !kReadsKtx2) {
      CHECK_FILE_ERROR(Loaded(data_file(name)),
                       "KHR_texture_basisu/source: KTX2 textures need a build with libktx");
      continue;
    }
    if (rest.ends_with("ASCII 6.1")) {
      CHECK_FILE_ERROR(Loaded(data_file(name)), "is FBX 6.1");
      continue;
    }
    const Loaded scene(data_file(name));
    CHECK(count_elements(scene, Topology::triangles) == std::stoull(rest));
    const auto loses_texture = [](const std::string& warning) {
      return warning.find("without this texture") != std::string::npos;
    };
    CHECK(std::ranges::any_of(scene.warnings, loses_texture) ==
          (rest.find("texture that is missing") != std::string::npos));
  }
  CHECK(checked == 97);
}

TEST_CASE("compressed models have the corners of their plain twins" * needs_data()) {
  // Compression reorders the triangles, so sums over their corners are compared.
  const auto means = [](const Scene& scene) {
    const Primitive& primitive = scene.meshes[0].primitives[0];
    const double size = glm::distance(world_bounds(scene).low, world_bounds(scene).high);
    DMat3 sums(0);
    for (u32 i = 0; i < 3 * primitive.element_count; ++i) {
      const u32 vertex = scene.indices[primitive.first_index + i];
      sums[0] += DVec3(scene.objects[0].to_world * DVec4(scene.positions[vertex], 1)) / size;
      sums[1] += DVec3(scene.uvs[vertex], 0);
      sums[2] += scene.normals[vertex];
    }
    return sums / (3.0 * primitive.element_count);
  };
  const DMat3 plain = means(Loaded(data_file("gltf/Duck.glb")));
  const DMat3 draco = means(Loaded(data_file("gltf/DuckDraco/Duck.gltf")));
  for (int i = 0; i < 3; ++i) CHECK(is_near(plain[i], draco[i], 2e-3));

  const auto running = [](const char* name) {
    Loaded scene(data_file(name), {.animations = {"Run"}});
    pose(scene, 0.5);
    return world_bounds(scene);
  };
  const Bounds fox = running("gltf/Fox.glb"), meshopt = running("gltf/FoxMeshopt.glb");
  CHECK(is_near(fox.low, meshopt.low, 0.2));
  CHECK(is_near(fox.high, meshopt.high, 0.2));
  CHECK(!is_near(fox.low, world_bounds(Loaded(data_file("gltf/Fox.glb"))).low, 5));
}

TEST_CASE("an HDR map and the EXR of half its size hold the same light" * needs_data()) {
  const auto upper_mean = [](const char* name) {
    const Environment map = read_environment(data_file(name));
    DVec3 sum(0);
    for (const Vec3 radiance : std::span(map.radiance).first(map.radiance.size() / 2)) sum += radiance;
    return sum / (double(map.radiance.size()) / 2);
  };
  CHECK(is_near(upper_mean("env/aircraft_workshop_01_512.hdr"),
                upper_mean("env/aircraft_workshop_01_256.exr"), 1e-3));
}

}  // namespace twinlight::test
