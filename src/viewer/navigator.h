// A camera in the user's hands.
#pragma once

#include "render/camera_file.h"
#include "scene/inspect.h"

namespace twinlight::viewer {

/// Places and steps on the picture are in its pixels, from the top left corner.
class Navigator {
 public:
  Navigator() = default;
  /// It turns about the camera's target, or else about a point ahead that is as deep as the scene's middle.
  Navigator(SizedCamera view, const Bounds& scene, DVec3 up);

  const SizedCamera& view() const { return view_; }
  DVec3 pivot() const { return pivot_; }
  DVec3 up() const { return up_; }
  void resize(Size size);

  /// The scene follows the pointer, and never turns upside down.
  void orbit(DVec2 step) { turn(step, pivot_); }
  /// The same about the eye, the other way round.
  void look(DVec2 step) { turn(step * 0.5, eye()); }
  /// What is as deep as the pivot stays under the pointer, in both.
  void pan(DVec2 step);
  void zoom(double factor, DVec2 pointer);
  /// In the camera's axes.
  void fly(DVec3 step);
  /// The view stays as it is.
  void set_pivot(DVec3 point);
  /// `back` leads from the pivot to the eye, with y up and z to the front.
  void look_from(DVec3 back);
  /// What is as deep as the pivot keeps its size.
  void toggle_orthographic();

  /// Of the pivot, along the view axis.
  double depth() const { return glm::dot(eye() - pivot_, DVec3(view_.camera.to_world[2])); }

 private:
  DVec3 eye() const { return view_.camera.to_world[3]; }
  void turn(DVec2 step, DVec3 center);
  void move(DVec3 step);
  DVec3 at_pivot_depth(DVec2 pointer) const;

  SizedCamera view_ = {{}, {1, 1}};
  DVec3 pivot_ = {0, 0, -1}, up_ = {0, 1, 0};
  Perspective perspective_;  // to go back to
};

/// The camera as a table of a scene file, with its target at that depth.
std::string camera_table(const Camera& camera, double depth, DVec3 up);

/// Sees only that pixel, in a picture of 1x1.
Camera through_pixel(const SizedCamera& view, DVec2 pointer);

}  // namespace twinlight::viewer
