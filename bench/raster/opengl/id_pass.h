// Depth and triangle ids in one draw call for each view.
#pragma once

#include "opengl/geometry.h"
#include "opengl/objects.h"
#include "workload.h"

namespace twinlight::bench {

/// Sets up the context for itself, so only one pass may live at a time.
class IdPass {
 public:
  explicit IdPass(const Workload& workload);
  void draw(const Views& views) const;
  std::vector<u32> first_view() const {
    return target_.read(width_, height_, GL_RED_INTEGER, GL_UNSIGNED_INT);
  }

 private:
  Objects objects_;
  Lens lens_;
  int width_, height_;
  int atlas_side_;  // views lie side by side in one target, so that one clear serves them all
  Target target_;
  GLsizei index_count_, instance_count_;
  GLint matrix_location_;
};

}  // namespace twinlight::bench
