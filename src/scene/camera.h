// Where a picture is taken from, and how it is projected.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "core/math.h"

namespace twinlight {

struct Perspective {
  double fov_y_degrees = 40;
};

struct Orthographic {
  double height = 2;  // of the picture, in scene units
};

/// OpenCV's convention, in pixels: their centres lie on integers, and y runs down.
struct Intrinsics {
  double fx = 0, fy = 0, cx = 0, cy = 0;
};

using Projection = std::variant<Perspective, Orthographic, Intrinsics>;

/// A thin lens.
struct Lens {
  double aperture = 0;        // its diameter, in scene units; 0 is a pinhole
  double focus_distance = 0;  // along the view axis; 0 leaves it to be chosen
};

struct Camera {
  std::string name;
  /// A rotation and a translation. In its own space the camera has +X right and +Y up, and looks along -Z.
  DMat4 to_world = DMat4(1);
  Projection projection;
  std::optional<double> aspect;  // width over height, if the camera has a shape of its own
  Lens lens;
  std::optional<DVec3> target;     // the point that it was aimed at
  bool focuses_on_target = false;  // unless its lens has a distance
};

/// A value for Camera::to_world. Looking along `up` gives one fixed roll. Throws UsageError if the eye is at
/// the target or `up` is zero.
DMat4 look_at(DVec3 eye, DVec3 target, DVec3 up = {0, 1, 0});

/// Whether it can be a Camera::to_world, even if it was printed with four decimals.
bool is_rigid(const DMat4& matrix);

/// Any projection in pixels. For an orthographic one, fx and fy are pixels per scene unit.
Intrinsics intrinsics_of(const Projection& projection, int width, int height);

}  // namespace twinlight
