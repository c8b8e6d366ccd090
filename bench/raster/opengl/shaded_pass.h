// A forward renderer: static buffers, one draw call for each material, and a shader variant that fits it.
#pragma once

#include <array>
#include <map>

#include "opengl/geometry.h"
#include "opengl/objects.h"
#include "workload.h"

namespace twinlight::bench {

/// Sets up the context for itself, so only one pass may live at a time.
class ShadedPass {
 public:
  explicit ShadedPass(const Workload& workload);

  bool has_textures() const { return !textures_.empty(); }
  void set_anisotropy(float most) const;
  void draw(const Camera& camera, bool with_pre_pass) const;
  std::vector<u32> picture() const { return target_.read(width_, height_, GL_RGBA, GL_UNSIGNED_BYTE); }

 private:
  enum Step : u8 { single_pass, pre_pass, after_pre_pass };

  struct Program {
    GLuint name;
    GLint world_to_clip, eye, base_color, factors;
  };

  struct Batch {
    const Material* material;
    GLuint vertex_array;
    GLsizei index_count;
    std::array<GLuint, 3> textures;          // colour, normal and roughness; 0 where there is none
    std::array<const Program*, 3> programs;  // by Step
  };

  void add_batch(const Material& material, const MergedMesh& mesh);
  GLuint texture_of(const TextureSlot& slot, bool is_srgb);
  const Program& program_of(const std::string& defines);
  void draw_batches(Step step) const;

  const Scene& scene_;
  Objects objects_;
  Lens lens_;
  int width_, height_;
  Target target_;
  std::array<Vec3, 9> irradiance_;
  std::map<std::pair<u32, bool>, GLuint> textures_;
  std::map<std::string, Program> programs_;
  std::vector<Batch> batches_;
};

}  // namespace twinlight::bench
