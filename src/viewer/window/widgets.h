// Dear ImGui on OpenGL. Debian ships ImGui's own backends only as documentation, which small systems leave
// out.
#pragma once

#include "viewer/window/gl.h"

namespace twinlight::viewer {

/// Everything is in the framebuffer's pixels.
class Widgets {
 public:
  Widgets();
  Widgets(const Widgets&) = delete;
  Widgets& operator=(const Widgets&) = delete;
  ~Widgets();

  /// `scale` is the screen's: 2 where it has twice the usual pixels to an inch.
  void begin(Size size, float scale, double seconds_passed);
  void draw() const;

 private:
  void set_scale(float scale);

  GLuint program_, vertices_ = 0, buffers_[2] = {}, font_ = 0;
  float scale_ = 0;
};

}  // namespace twinlight::viewer
