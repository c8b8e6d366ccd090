#include "opengl/shaded_pass.h"

#include <fmt/core.h>

#include <bit>

#include "opengl/material_shaders.h"
#include "opengl/split_sum.h"

namespace twinlight::bench {
namespace {

// What one draw call must share. Masked materials sort last, since discarding weakens the early depth test.
struct BatchKey {
  AlphaMode alpha_mode;
  u32 material;
  bool has_normals, has_tangents, has_uvs;

  auto operator<=>(const BatchKey&) const = default;
};

std::map<BatchKey, MergedMesh> merge_by_material(const Scene& scene) {
  std::map<BatchKey, MergedMesh> meshes;
  for (const Object& object : scene.objects)
    for (const Primitive& part : scene.meshes[object.mesh].primitives) {
      const BatchKey key = {scene.materials[part.material].alpha_mode, part.material,
                            part.first_normal != kNone, part.first_tangent != kNone,
                            part.first_uv[0] != kNone};
      meshes[key].add(scene, part, object.to_world);
    }
  return meshes;
}

GLint wrap_mode(Wrap wrap) {
  return wrap == Wrap::repeat ? GL_REPEAT : wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

}  // namespace

ShadedPass::ShadedPass(const Workload& workload)
    : scene_(*workload.scene),
      lens_(scene_, workload.request.width, workload.request.height),
      width_(workload.request.width),
      height_(workload.request.height),
      target_(objects_.target(GL_SRGB8_ALPHA8, width_, height_)) {
  const Environment environment = scene_.environment.value_or(Environment());
  irradiance_ = irradiance_polynomial(environment);
  glBindTextureUnit(3, make_albedo_table(objects_));
  glBindTextureUnit(4, make_prefiltered_map(objects_, environment));
  for (const auto& [key, mesh] : merge_by_material(scene_)) add_batch(scene_.materials[key.material], mesh);
  check_errors("loading a scene");
}

void ShadedPass::add_batch(const Material& material, const MergedMesh& mesh) {
  Batch batch = {&material, objects_.vertex_array(mesh.indices), GLsizei(mesh.indices.size())};
  auto& [color_map, normal_map, roughness_map] = batch.textures;
  objects_.attribute(0, mesh.positions);
  if (!mesh.normals.empty()) objects_.attribute(1, mesh.normals);
  if (!mesh.tangents.empty()) objects_.attribute(2, mesh.tangents);
  if (!mesh.uvs.empty()) {
    objects_.attribute(3, mesh.uvs);
    color_map = texture_of(material.base_color_texture, true);
    if (!mesh.tangents.empty()) normal_map = texture_of(material.normal_texture, false);
    roughness_map = texture_of(material.metallic_roughness_texture, false);
  }

  for (const Step step : {single_pass, pre_pass, after_pre_pass}) {
    const bool is_lit = step != pre_pass;
    const bool is_masked = material.alpha_mode == AlphaMode::mask && step != after_pre_pass;
    const std::pair<const char*, bool> switches[] = {{"LIT", is_lit},
                                                     {"MASK", is_masked},
                                                     {"SUN", is_lit && !scene_.lights.empty()},
                                                     {"NORMALS", is_lit && !mesh.normals.empty()},
                                                     {"COLOR_MAP", (is_lit || is_masked) && color_map},
                                                     {"NORMAL_MAP", is_lit && normal_map},
                                                     {"ROUGHNESS_MAP", is_lit && roughness_map}};
    std::string defines = fmt::format("#define ROUGHEST_LEVEL {}.0\n", kRoughestLevel);
    for (const auto& [name, is_on] : switches) defines += fmt::format("#define {} {:d}\n", name, is_on);
    batch.programs[step] = &program_of(defines);
  }
  batches_.push_back(batch);
}

GLuint ShadedPass::texture_of(const TextureSlot& slot, bool is_srgb) {
  if (slot.texture == kNone) return 0;
  GLuint& name = textures_[{slot.texture, is_srgb}];
  if (name) return name;
  const Texture& texture = scene_.textures[slot.texture];
  const Image& image = *scene_.images[texture.image];
  name = objects_.texture(GL_TEXTURE_2D, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, image.width, image.height,
                          int(std::bit_width(u32(max_of(image.width, image.height)))));
  glTextureSubImage2D(name, 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE,
                      image.texels.data());
  glGenerateTextureMipmap(name);
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTextureParameteri(name, GL_TEXTURE_WRAP_S, wrap_mode(texture.wrap_u));
  glTextureParameteri(name, GL_TEXTURE_WRAP_T, wrap_mode(texture.wrap_v));
  return name;
}

const ShadedPass::Program& ShadedPass::program_of(const std::string& defines) {
  Program& program = programs_[defines];
  if (program.name) return program;
  const GLuint name = objects_.program(defines, kMaterialVertexShader, kMaterialFragmentShader);
  const auto location = [&](const char* uniform) { return glGetUniformLocation(name, uniform); };
  glProgramUniform3fv(name, location("irradiance"), GLsizei(irradiance_.size()), &irradiance_[0].x);
  if (!scene_.lights.empty()) {
    const Light& sun = scene_.lights.front();
    glProgramUniform3f(name, location("to_sun"), -sun.direction.x, -sun.direction.y, -sun.direction.z);
    glProgramUniform3fv(name, location("sun_intensity"), 1, &sun.intensity.x);
  }
  program = {name, location("world_to_clip"), location("eye"), location("base_color"), location("factors")};
  return program;
}

void ShadedPass::set_anisotropy(float most) const {
  for (const auto& [key, name] : textures_) glTextureParameterf(name, GL_TEXTURE_MAX_ANISOTROPY, most);
}

void ShadedPass::draw(const Camera& camera, bool with_pre_pass) const {
  const glm::mat4 matrix = lens_.world_to_clip(camera);
  const Vec3 eye(camera.to_world[3]);
  for (const auto& [defines, program] : programs_) {
    glProgramUniformMatrix4fv(program.name, program.world_to_clip, 1, GL_FALSE, &matrix[0][0]);
    glProgramUniform3fv(program.name, program.eye, 1, &eye.x);
  }
  const float transparent[4] = {};
  glClearNamedFramebufferfv(target_.framebuffer, GL_COLOR, 0, transparent);
  target_.clear_depth();
  if (with_pre_pass) {
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_batches(pre_pass);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_EQUAL);
  }
  draw_batches(with_pre_pass ? after_pre_pass : single_pass);
}

void ShadedPass::draw_batches(Step step) const {
  for (const Batch& batch : batches_) {
    const Material& material = *batch.material;
    const Program& program = *batch.programs[step];
    glUseProgram(program.name);
    glUniform4fv(program.base_color, 1, &material.base_color.x);
    glUniform4f(program.factors, material.metallic, material.roughness, material.normal_scale,
                material.alpha_cutoff);
    (material.double_sided ? glDisable : glEnable)(GL_CULL_FACE);
    glBindTextures(0, GLsizei(batch.textures.size()), batch.textures.data());
    glBindVertexArray(batch.vertex_array);
    glDrawElements(GL_TRIANGLES, batch.index_count, GL_UNSIGNED_INT, nullptr);
  }
}

}  // namespace twinlight::bench
