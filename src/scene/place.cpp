#include "scene/place.h"

namespace twinlight {
namespace {

// A transform that flattens a direction leaves it as it was.
DVec3 turned(DVec3 direction, const DMat4& transform) {
  const DVec3 result = DMat3(transform) * direction;
  const double size = glm::length(result);
  return size > 0 && std::isfinite(size) ? result / size : direction;
}

}  // namespace

Object placed(Object object, const DMat4& transform) {
  object.to_world = transform * object.to_world;
  return object;
}

Camera placed(Camera camera, const DMat4& transform) {
  const DMat4 before = camera.to_world;
  camera.to_world = look_at(turned(before[2], transform), DVec3(0), turned(before[1], transform));
  camera.to_world[3] = transform * before[3];
  if (camera.target) camera.target = transform * DVec4(*camera.target, 1);
  return camera;
}

Light placed(Light light, const DMat4& transform) {
  light.position = transform * DVec4(light.position, 1);
  light.direction = turned(light.direction, transform);
  return light;
}

}  // namespace twinlight
