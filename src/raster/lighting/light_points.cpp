#include "raster/lighting/light_points.h"

#include <algorithm>

namespace twinlight {
namespace {

constexpr float kGoldenRatio = 0.618034f;

std::vector<Vec3> points_on_polygon(const AreaLight& light, int count) {
  // A lattice over the rectangle around the polygon that lies along its longest edge.
  const std::span corners(light.corners, light.corner_count);
  const auto edge_after = [&](const Vec3& corner) {
    return (&corner == &corners.back() ? corners[0] : (&corner)[1]) - corner;
  };
  const Vec3 along = unit_at_any_scale(edge_after(
      *std::ranges::max_element(corners, {}, [&](const Vec3& c) { return length(edge_after(c)); })));
  const Basis frame = {along, cross(light.normal, along), light.normal};
  Box rectangle = Box::empty();
  for (const Vec3 corner : corners) rectangle = merge(rectangle, frame.to_local(corner - corners[0]));
  const Vec3 size = rectangle.size(), lift = light.normal * (light.thickness + 1e-3f * largest(size));

  const int tries = round_to_int(float(count) * size.x * size.y / light.area);
  std::vector<Vec3> points;
  for (int i = 0; i < tries && count > 1; ++i) {
    const float from_middle = float(i) - float(tries - 1) / 2;
    const Vec3 share(0.5f + from_middle / float(tries), glm::fract(0.5f + from_middle * kGoldenRatio), 0);
    const Vec3 point = corners[0] + frame.to_world(rectangle.low + size * share);
    const auto is_inside = [&](const Vec3& corner) {
      return dot(cross(edge_after(corner), point - corner), light.normal) >= 0;
    };
    if (std::ranges::all_of(corners, is_inside)) points.push_back(point + lift);
  }
  if (points.empty()) points.push_back(light.center + lift);
  return points;
}

}  // namespace

std::vector<Beam> beams_of(const AreaLight& light, int count) {
  std::vector<Beam> beams;
  if (!light.is_ball()) {
    for (const Vec3 point : points_on_polygon(light, count)) beams.push_back({point, light.normal, kPi / 2});
    return beams;
  }
  // Too few points would leave some direction without one. The middle serves then, looking past the ball
  // itself.
  const float outside = light.radius * 1.01f;
  if (count < 8) return {{light.center, {0, 0, 1}, kPi, min_of(outside, 2 * std::sqrt(light.area / kPi))}};
  for (int i = 0; i < count; ++i) {
    const float y = (2 * float(i) + 1) / float(count) - 1, angle = 2 * kPi * kGoldenRatio * float(i);
    const Vec3 outward(std::sqrt(1 - y * y) * std::cos(angle), y, std::sqrt(1 - y * y) * std::sin(angle));
    beams.push_back({light.center + outward * outside, outward, kPi / 2});
  }
  return beams;
}

}  // namespace twinlight
