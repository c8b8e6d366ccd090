// Matrices from their parts. Each scales first, then turns, then moves.
#pragma once

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "core/math.h"

namespace twinlight {

/// The rotation is a quaternion, with w last. It need not have unit length.
inline DMat4 compose(DVec3 translation, DVec4 rotation, DVec3 scale) {
  const DMat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(rotation.w, DVec3(rotation))));
  return {DVec4(axes[0] * scale.x, 0), DVec4(axes[1] * scale.y, 0), DVec4(axes[2] * scale.z, 0),
          DVec4(translation, 1)};
}

/// It turns about X, then Y, then Z.
inline DMat4 compose(DVec3 translation, DVec3 degrees, DVec3 scale) {
  DMat4 transform = glm::translate(DMat4(1), translation);
  for (const int axis : {2, 1, 0})
    transform = glm::rotate(transform, degrees[axis] * kRadiansPerDegree, DMat3(1)[axis]);
  return glm::scale(transform, scale);
}

}  // namespace twinlight
