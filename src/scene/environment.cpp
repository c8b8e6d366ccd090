#include "scene/environment.h"

#include <tbb/parallel_for.h>

namespace twinlight {
namespace {

// A rounded rectangle of light with a soft rim. Angles are in degrees; the azimuth runs from +Z towards +X.
class SoftBox {
 public:
  SoftBox(Vec2 azimuth_and_elevation, Vec2 half_size, Vec3 radiance) : radiance_(radiance) {
    const Vec2 angles = azimuth_and_elevation * (kPi / 180), reach = half_size * (kPi / 180);
    const Vec3 axis(cosf(angles.y) * sinf(angles.x), sinf(angles.y), cosf(angles.y) * cosf(angles.x));
    const Vec3 across(cosf(angles.x), 0, -sinf(angles.x));
    frame_ = {across / tanf(reach.x), cross(axis, across) / tanf(reach.y), axis};
  }

  Vec3 seen_along(Vec3 direction) const {
    const auto along = [&](Vec3 row) {
      return row.x * direction.x + row.y * direction.y + row.z * direction.z;
    };
    const float ahead = along(frame_.z);
    if (ahead <= 0) return Vec3(0);
    const float outwards =
        (square(square(along(frame_.x))) + square(square(along(frame_.y)))) / square(square(ahead));
    return radiance_ * (1 - glm::smoothstep(0.4f, 1.6f, outwards));
  }

 private:
  Basis frame_ = {};
  Vec3 radiance_;
};

}  // namespace

Environment Environment::studio() {
  // Key, fill, rim and top, placed for a camera in front of the model and to its right.
  const SoftBox boxes[] = {{{-25, 38}, {20, 16}, {5.6f, 5.3f, 4.9f}},
                           {{85, 15}, {16, 24}, {1.5f, 1.6f, 1.8f}},
                           {{-150, 25}, {9, 26}, {3.6f, 3.7f, 4.0f}},
                           {{150, 75}, {20, 20}, {1.2f, 1.2f, 1.2f}}};
  Environment studio = {512, 256, {}};
  studio.radiance.resize(size_t(studio.width) * studio.height);
  tbb::parallel_for(0, studio.height, [&](int row) {
    for (int column = 0; column < studio.width; ++column) {
      const Vec3 direction = direction_at(
          {(float(column) + 0.5f) / float(studio.width), (float(row) + 0.5f) / float(studio.height)});
      Vec3 radiance(lerp(0.18f, 0.36f, glm::smoothstep(-0.4f, 0.3f, direction.y)));
      for (const SoftBox& box : boxes) radiance += box.seen_along(direction);
      studio.radiance[row * studio.width + column] = radiance;
    }
  });
  return studio;
}

}  // namespace twinlight
