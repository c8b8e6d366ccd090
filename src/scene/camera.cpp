#include "scene/camera.h"

#include "core/error.h"

namespace twinlight {
namespace {

// Scaling by a power of two is exact, and keeps the squares of any vector within range.
DVec3 direction_of(DVec3 v) {
  const int exponent = std::ilogb(max_of(std::abs(v.x), max_of(std::abs(v.y), std::abs(v.z))));
  for (int axis = 0; axis < 3; ++axis) v[axis] = std::scalbn(v[axis], -exponent);
  return glm::normalize(v);
}

}  // namespace

DMat4 look_at(DVec3 eye, DVec3 target, DVec3 up) {
  if (eye == target) throw UsageError("the eye and the target are the same point");
  if (up == DVec3(0)) throw UsageError("the up vector is zero");
  const DVec3 back = direction_of(eye - target);
  DVec3 right = glm::cross(direction_of(up), back);
  // Straight down shows +X to the right, as it would after tilting down from a view along -Z.
  if (glm::length(right) < 1e-12) right = std::abs(back.x) < 0.9 ? DVec3(1, 0, 0) : DVec3(0, 0, -1);
  right = glm::normalize(right - back * glm::dot(right, back));
  return {DVec4(right, 0), DVec4(glm::cross(back, right), 0), DVec4(back, 0), DVec4(eye, 1)};
}

bool is_rigid(const DMat4& matrix) {
  constexpr double kTolerance = 1e-3;
  const DMat3 rotation(matrix), product = glm::transpose(rotation) * rotation;
  for (int column = 0; column < 3; ++column)
    if (!(glm::length(product[column] - DMat3(1)[column]) < kTolerance)) return false;
  return glm::determinant(rotation) > 0 &&
         glm::length(DVec3(matrix[3])) < std::numeric_limits<float>::max() &&
         glm::length(glm::transpose(matrix)[3] - DVec4(0, 0, 0, 1)) < kTolerance * kTolerance;
}

Intrinsics intrinsics_of(const Projection& projection, int width, int height) {
  if (const auto* given = std::get_if<Intrinsics>(&projection)) return *given;
  const auto* perspective = std::get_if<Perspective>(&projection);
  const double focal =
      height / (perspective ? 2 * std::tan(perspective->fov_y_degrees * kRadiansPerDegree / 2)
                            : std::get<Orthographic>(projection).height);
  return {focal, focal, (width - 1) / 2.0, (height - 1) / 2.0};
}

}  // namespace twinlight
