#include "io/tangents.h"

#include "scene/pose.h"
#include "scratch.h"
#include "support/data.h"

namespace twinlight::test {
namespace {

Vec4 tangent_at(const Scene& scene, const Primitive& primitive, u32 corner) {
  return scene.tangents.at(primitive.first_tangent + scene.indices[primitive.first_index + corner]);
}

}  // namespace

TEST_CASE("tangents are kept apart where UVs are mirrored, also in a mesh that bends") {
  Scene scene = {
      .positions = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}},
      .normals = std::vector(4, Vec3(0, 0, 1)),
      .uvs = {{0, 1}, {0, 0}, {1, 1}, {1, 1}},
      .indices = {0, 2, 1, 0, 1, 3},
      .meshes = {{{{.element_count = 2, .vertex_count = 4, .first_normal = 0, .first_uv = {0, kNone}}}}},
      .materials = {{.normal_texture = {0}}}};
  const MorphTarget rise = {{{0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {0, 0, 4}}};
  scene.rig.deformers = {{{{0, 4, 0, kNone, {rise}}}, Curve::constant(DVec2(1))}};
  add_missing_tangents(scene);
  pose(scene, 0);
  const Primitive& primitive = scene.meshes[0].primitives[0];
  const float heights[] = {1, 3, 2, 1, 2, 4};
  for (u32 corner = 0; corner < 6; ++corner) {
    CHECK(is_near(tangent_at(scene, primitive, corner), corner < 3 ? Vec4(1, 0, 0, 1) : Vec4(-1, 0, 0, -1)));
    CHECK(scene.positions[primitive.first_position + scene.indices[primitive.first_index + corner]].z ==
          heights[corner]);
  }
}

TEST_CASE("made tangents are those that an exporter has stored" * needs_data()) {
  const Loaded stored(data_file("gltf/NormalTangentMirrorTest.glb"));
  Scene made = stored;
  made.meshes[0].primitives[0].first_tangent = kNone;
  add_missing_tangents(made);
  const Primitive& primitive = stored.meshes[0].primitives[0];
  u32 agreeing = 0;
  for (u32 corner = 0; corner < 3 * primitive.element_count; ++corner)
    agreeing += is_near(tangent_at(stored, primitive, corner),
                        tangent_at(made, made.meshes[0].primitives[0], corner), 0.002);
  CHECK(agreeing > 0.99 * 3 * primitive.element_count);
}

}  // namespace twinlight::test
