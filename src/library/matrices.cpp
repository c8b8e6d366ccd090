#include "library/matrices.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/matrix_inverse.hpp>

namespace twinlight {
namespace {

// Such as what inverting a matrix of floats leaves where there should be a zero.
constexpr double kNegligible = 1e-5;

[[noreturn]] void refuse_camera(size_t number, std::string_view cause) {
  throw UsageError(fmt::format("cameras[{}]: {}", number, cause));
}

bool has_form(std::span<const double> values, std::span<const double> form) {
  return std::ranges::equal(values, form, [](double value, double wanted) {
    return std::isnan(wanted) ? std::abs(value) < 1e30 : std::abs(value - wanted) < kNegligible;
  });
}

Intrinsics from_opencv(const std::array<double, 9>& k, size_t number) {
  constexpr double kAny = NAN, kForm[] = {kAny, 0, kAny, 0, kAny, kAny, 0, 0, 1};
  if (!has_form(k, kForm) || min_of(k[0], k[4]) <= 0)
    refuse_camera(number, "intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0");
  return {k[0], k[4], k[2], k[5]};
}

// As glFrustum and glOrtho make them.
void apply_opengl(const Matrix& p, Size size, size_t number, Camera& camera) {
  constexpr double kAny = NAN;
  constexpr double kFrustum[] = {kAny, 0, kAny, 0, 0, kAny, kAny, 0, 0, 0, kAny, kAny, 0, 0, -1, 0};
  constexpr double kBox[] = {kAny, 0, 0, kAny, 0, kAny, 0, kAny, 0, 0, kAny, kAny, 0, 0, 0, 1};
  const bool is_frustum = has_form(p, kFrustum);
  if (!(is_frustum || has_form(p, kBox)) || min_of(p[0], p[5]) <= 0)
    refuse_camera(number,
                  "the projection must be like glFrustum's or glOrtho's, row by row, and not mirrored");
  const double fx = p[0] * size.width / 2, fy = p[5] * size.height / 2;
  if (is_frustum) {
    camera.projection =
        Intrinsics{fx, fy, (1 - p[2]) * size.width / 2 - 0.5, (1 + p[6]) * size.height / 2 - 0.5};
    return;
  }
  if (std::abs(fx / fy - 1) > kNegligible)
    refuse_camera(number, "an orthographic projection must have the shape of the picture");
  camera.projection = Orthographic{2 / p[5]};
  camera.to_world[3] -= camera.to_world[0] * (p[3] / p[0]) + camera.to_world[1] * (p[7] / p[5]);
}

}  // namespace

DMat4 from_rows(const Matrix& rows) {
  DMat4 matrix;
  for (int i = 0; i < 16; ++i) matrix[i % 4][i / 4] = rows[i];
  return matrix;
}

Matrix to_rows(const DMat4& matrix) {
  Matrix rows;
  for (int i = 0; i < 16; ++i) rows[i] = matrix[i % 4][i / 4];
  return rows;
}

std::vector<Camera> cameras_from(const Cameras& given, const SizedCamera& model) {
  const size_t count = given.poses.size(), lenses = given.intrinsics.size() + given.projections.size();
  if (count == 0) throw UsageError("cameras: there are none");
  if (given.is_single && count > 1) throw UsageError("cameras: a single one cannot have several poses");
  if (!given.intrinsics.empty() && !given.projections.empty())
    throw UsageError("cameras: give intrinsics or projections, and not both");
  if (lenses > 1 && lenses != count)
    throw UsageError(fmt::format("cameras: {} poses cannot have {} projections", count, lenses));

  std::vector<Camera> cameras(count, {.projection = model.camera.projection, .lens = model.camera.lens});
  for (size_t i = 0; i < count; ++i) {
    DMat4& pose = cameras[i].to_world = from_rows(given.poses[i]);
    if (!is_rigid(pose))
      refuse_camera(i, "the pose must be a rotation and a translation, with 0, 0, 0, 1 as its last row");
    if (given.are_world_to_camera) pose = glm::affineInverse(pose);
    if (given.axes == Cameras::Axes::opencv) {
      pose[1] = -pose[1];
      pose[2] = -pose[2];
    }
    if (!given.intrinsics.empty()) cameras[i].projection = from_opencv(given.intrinsics[i % lenses], i);
    if (!given.projections.empty()) apply_opengl(given.projections[i % lenses], model.size, i, cameras[i]);
  }
  return cameras;
}

}  // namespace twinlight
