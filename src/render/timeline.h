// The moments of a sequence, or of one picture, and where the camera is at each.
#pragma once

#include "render/camera_file.h"
#include "scene/scene.h"

namespace twinlight {

class Timeline {
 public:
  Timeline() = default;
  /// Leaves the scene posed for the first frame. Throws UsageError.
  Timeline(Scene& scene, const Settings& settings);

  u32 frame_count() const { return frame_count_; }
  double time_of(u32 frame) const { return start_ + frame * step_; }
  bool plays() const { return step_ > 0; }
  bool changes() const { return plays() || turns_; }

  /// For a scene that is posed for that frame. Throws as choose_camera() does.
  SizedCamera camera_of(u32 frame, const Scene& scene) const;

 private:
  Scene outline_of_all_frames(Scene& scene) const;

  u32 frame_count_ = 1;
  double start_ = 0, step_ = 0;
  bool turns_ = false;
  CameraSettings camera_;
  std::optional<Scene> outline_;  // points around all that a sequence shows, so that its view holds still
};

}  // namespace twinlight
