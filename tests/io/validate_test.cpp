#include "scene/validate.h"

#include "scratch.h"

namespace twinlight::test {
namespace {

Scene one_triangle() {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
          .indices = {0, 1, 2},
          .meshes = {{{{.material = kNone, .element_count = 1, .vertex_count = 3}}}},
          .objects = {{}}};
}

}  // namespace

TEST_CASE("validation refuses what would take a kernel out of bounds") {
  const std::pair<void (*)(Scene&), const char*> cases[] = {
      {[](Scene& s) { s.indices[2] = 3; }, "index beyond its 3 vertices"},
      {[](Scene& s) { s.indices.pop_back(); }, "indices lie outside"},
      {[](Scene& s) { s.meshes[0].primitives[0].first_position = kNone - 1; }, "vertices lie outside"},
      {[](Scene& s) { s.meshes[0].primitives[0].first_uv[1] = 0; }, "vertices lie outside"},
      {[](Scene& s) { s.meshes[0].primitives[0].material = 0; }, "material that is absent"},
      {[](Scene& s) { s.objects[0].mesh = 1; }, "mesh that is absent"},
      {[](Scene& s) { s.objects[0].to_world[1].x = NAN; }, "not finite"},
      {[](Scene& s) { s.materials.push_back({.normal_texture = {0}}); }, "texture that is absent"},
      {[](Scene& s) { s.textures.emplace_back(); }, "no image"},
      {[](Scene& s) { s.add_image({}); }, "0x0"},
      {[](Scene& s) { s.add_image({16385, 1, std::vector<u32>(16385)}); }, "16385x1"},
      {[](Scene& s) { s.lights.push_back({.kind = LightKind::sun, .direction = Vec3(0)}); }, "direction"}};
  for (const auto& [spoil, message] : cases) {
    Scene scene = one_triangle();
    spoil(scene);
    CHECK_FILE_ERROR(validate(scene), message);
  }
}

TEST_CASE("there may be up to 2^32 - 2 elements") {
  Scene scene = one_triangle();
  scene.meshes[0].primitives[0].element_count = 65537;
  scene.indices.resize(3 * 65537);
  scene.objects.resize(65534);
  CHECK_NOTHROW(validate(scene));
  scene.objects.emplace_back();
  CHECK_FILE_ERROR(validate(scene), "has 4294967295 triangles");
}

TEST_CASE("validation leaves no NaN, and no empty primitive") {
  Scene scene = one_triangle();
  scene.meshes[0].primitives.emplace_back();
  scene.normals = {{NAN, 1, 0}};
  scene.uvs = {{kInfinity, 2}};
  scene.colors = {{NAN, 2, -1, 0.5f}};
  scene.materials = {{.emission = {kInfinity, NAN, 1}, .roughness = NAN}};
  scene.lights = {{.direction = {0, 0, 5}, .range = 0, .inner_angle = 3, .outer_angle = 2}};
  validate(scene);
  CHECK(scene.meshes[0].primitives.size() == 1);
  CHECK(scene.normals[0] == Vec3(0, 1, 0));
  CHECK(scene.uvs[0] == Vec2(0, 2));
  CHECK(scene.colors[0] == Vec4(0, 1, 0, 0.5f));
  CHECK(scene.materials[0].emission == Vec3(kMaxRadiance, 0, 1));
  CHECK(scene.materials[0].roughness == 0);
  CHECK(scene.lights[0].direction == Vec3(0, 0, 1));
  CHECK(scene.lights[0].range == kInfinity);
  CHECK(scene.lights[0].inner_angle == kPi / 2);
}

}  // namespace twinlight::test
