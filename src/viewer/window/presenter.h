// Draws a frame into the window.
#pragma once

#include "viewer/window/frame_slots.h"

namespace twinlight::viewer {

class Presenter {
 public:
  Presenter();

  /// Fills the window's whole height, from that column on. The rest says how to shade depths and positions.
  void draw(const FrameSlots::Shown& shown, int left, Size size, double middle_depth,
            const Bounds& scene) const;

 private:
  GLuint program_, vertices_ = 0, texture_ = 0;
};

}  // namespace twinlight::viewer
