#include "scene/environment.h"

namespace twinlight {
namespace {

// A rounded rectangle of light with a soft rim. Angles are in degrees; the azimuth runs from +Z towards +X.
struct SoftBox {
  float azimuth, elevation, half_width, half_height;
  Vec3 radiance;

  Vec3 seen_along(Vec3 direction) const {
    const auto radians = [](float degrees) { return degrees * kPi / 180; };
    const float a = radians(azimuth), e = radians(elevation);
    const Vec3 axis(cosf(e) * sinf(a), sinf(e), cosf(e) * cosf(a)), across(cosf(a), 0, -sinf(a));
    const float ahead = dot(direction, axis);
    if (ahead <= 0) return Vec3(0);
    const float x = dot(direction, across) / (ahead * tanf(radians(half_width)));
    const float y = dot(direction, cross(axis, across)) / (ahead * tanf(radians(half_height)));
    return radiance * (1 - glm::smoothstep(0.4f, 1.6f, square(square(x)) + square(square(y))));
  }
};

}  // namespace

Environment Environment::studio() {
  // Key, fill, rim and top, placed for a camera in front of the model and to its right.
  const SoftBox boxes[] = {{-25, 38, 20, 16, {5.6f, 5.3f, 4.9f}},
                           {85, 15, 16, 24, {1.5f, 1.6f, 1.8f}},
                           {-150, 25, 9, 26, {3.6f, 3.7f, 4.0f}},
                           {150, 75, 20, 20, {1.2f, 1.2f, 1.2f}}};
  Environment studio = {256, 128, {}};
  for (int row = 0; row < studio.height; ++row)
    for (int column = 0; column < studio.width; ++column) {
      const Vec3 direction = direction_at(
          {(float(column) + 0.5f) / float(studio.width), (float(row) + 0.5f) / float(studio.height)});
      Vec3 radiance(lerp(0.18f, 0.36f, glm::smoothstep(-0.4f, 0.3f, direction.y)));
      for (const SoftBox& box : boxes) radiance += box.seen_along(direction);
      studio.radiance.push_back(radiance);
    }
  return studio;
}

}  // namespace twinlight
