#include "viewer/window/presenter.h"

#include <algorithm>

#include "render/outputs.h"

namespace twinlight::viewer {
namespace {

// As in picture.frag.
int meaning_of(Pass pass) {
  constexpr Encoding kMeanings[] = {Encoding::srgb, Encoding::depth,        Encoding::normal,
                                    Encoding::raw,  Encoding::linear_color, Encoding::label};
  return int(std::ranges::find(kMeanings, encoding_of(pass)) - std::begin(kMeanings));
}

}  // namespace

Presenter::Presenter()
    : program_(link_program(
#include <shaders/picture.vert.h>
          ,
#include <shaders/picture.frag.h>
          )) {
  glGenVertexArrays(1, &vertices_);
  glGenTextures(1, &texture_);
}

void Presenter::draw(const FrameSlots::Shown& shown, int left, Size size, double middle_depth,
                     const Bounds& scene) const {
  const Size own = shown.frame.view.size;
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program_, name); };
  glViewport(left, 0, size.width, size.height);
  glUseProgram(program_);
  glUniform2i(uniform("size"), own.width, own.height);
  glUniform1i(uniform("is_stretched"), own != size);
  glUniform1i(uniform("meaning"), meaning_of(shown.frame.pass));
  glUniform1f(uniform("middle_depth"), float(middle_depth));
  glUniform3f(uniform("scene_low"), float(scene.low.x), float(scene.low.y), float(scene.low.z));
  glUniform1f(uniform("scene_size"), largest(Vec3(scene.high - scene.low)));
  glBindTexture(GL_TEXTURE_BUFFER, texture_);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, shown.buffer);
  glBindVertexArray(vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace twinlight::viewer
