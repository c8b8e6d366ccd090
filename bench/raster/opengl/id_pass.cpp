#include "opengl/id_pass.h"

#include <fmt/core.h>

#include <algorithm>

namespace twinlight::bench {
namespace {

constexpr const char* kVertexShader = R"(
uniform mat4 world_to_clip;
layout(location = 0) in vec3 position;
#if INSTANCED
layout(location = 1) in mat4 to_world;
flat out int first_id;
#endif

void main() {
#if INSTANCED
  first_id = gl_InstanceID * TRIANGLES + 1;
  gl_Position = world_to_clip * (to_world * vec4(position, 1.0));
#else
  gl_Position = world_to_clip * vec4(position, 1.0);
#endif
})";

constexpr const char* kFragmentShader = R"(
#if INSTANCED
flat in int first_id;
#else
const int first_id = 1;
#endif
layout(location = 0) out uint id;

void main() { id = uint(first_id + gl_PrimitiveID); })";

}  // namespace

IdPass::IdPass(const Workload& workload)
    : lens_(*workload.scene, workload.request.width, workload.request.height),
      width_(workload.request.width),
      height_(workload.request.height),
      atlas_side_(int(std::ceil(std::sqrt(workload.path(0).size())))),
      target_(objects_.target(GL_R32UI, width_ * atlas_side_, height_ * atlas_side_)) {
  const Scene& scene = *workload.scene;
  const u32 first_mesh = scene.objects.front().mesh;
  const bool is_instanced =
      scene.objects.size() > 1 &&
      std::ranges::all_of(scene.objects, [&](const Object& object) { return object.mesh == first_mesh; });

  MergedMesh mesh;
  for (const Object& object : is_instanced ? std::vector{Object{.mesh = first_mesh}} : scene.objects)
    for (const Primitive& primitive : scene.meshes[object.mesh].primitives)
      mesh.add(scene, primitive, object.to_world);
  index_count_ = GLsizei(mesh.indices.size());
  instance_count_ = is_instanced ? GLsizei(scene.objects.size()) : 1;

  objects_.vertex_array(mesh.indices);
  objects_.attribute(0, mesh.positions);
  if (is_instanced) {
    std::vector<glm::mat4> matrices(scene.objects.size());
    std::ranges::transform(scene.objects, matrices.begin(), &Object::to_world);
    objects_.attribute(1, matrices, true);
  }
  const GLuint program = objects_.program(
      fmt::format("#define INSTANCED {:d}\n#define TRIANGLES {}\n", is_instanced, index_count_ / 3),
      kVertexShader, kFragmentShader);
  glUseProgram(program);
  matrix_location_ = glGetUniformLocation(program, "world_to_clip");
  glEnable(GL_CULL_FACE);
  check_errors("loading a scene");
}

void IdPass::draw(const Views& views) const {
  const GLuint nothing[4] = {};
  glClearNamedFramebufferuiv(target_.framebuffer, GL_COLOR, 0, nothing);
  target_.clear_depth();
  for (int view = 0; view < int(views.size()); ++view) {
    const glm::mat4 matrix = lens_.world_to_clip(views[view]);
    glViewport(view % atlas_side_ * width_, view / atlas_side_ * height_, width_, height_);
    glUniformMatrix4fv(matrix_location_, 1, GL_FALSE, &matrix[0][0]);
    glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr, instance_count_);
  }
}

}  // namespace twinlight::bench
