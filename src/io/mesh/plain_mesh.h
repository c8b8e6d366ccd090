// What OBJ, PLY and STL share.
#pragma once

#include <glm/ext/matrix_transform.hpp>

#include "scene/scene.h"

namespace twinlight {

/// Such formats promise no winding, so both sides show.
inline constexpr Material kPlainMaterial = {
    .base_color = {0.6f, 0.6f, 0.6f, 1}, .metallic = 0, .roughness = 0.5f, .double_sided = true};

/// Colours in floats run to 1, unless some are clearly larger.
float white_of_floats(const std::vector<Vec4>& colors);
/// From sRGB that runs to `white`.
void decode_colors(std::vector<Vec4>& colors, float white);

/// Survey coordinates have more digits than a float. If the first point lies far out, all are kept relative
/// to it.
class LocalOrigin {
 public:
  Vec3 relative(DVec3 point) {
    constexpr double kFar = 1e4;
    if (!origin_ && std::isfinite(glm::length(point)))
      origin_ = glm::length(point) > kFar ? glm::round(point) : DVec3(0);
    return point - origin_.value_or(DVec3(0));
  }
  DMat4 to_world() const { return glm::translate(DMat4(1), origin_.value_or(DVec3(0))); }

 private:
  std::optional<DVec3> origin_;
};

}  // namespace twinlight
