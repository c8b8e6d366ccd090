// What the formats other than glTF share.
#pragma once

#include <glm/ext/matrix_transform.hpp>

#include "scene/scene.h"

namespace twinlight {

/// Such formats promise no winding, so both sides show.
inline constexpr Material kPlainMaterial = {
    .base_color = {0.6f, 0.6f, 0.6f, 1}, .metallic = 0, .roughness = 0.5f, .double_sided = true};

/// From the exponent of Phong's highlight, as Blender maps it.
inline float roughness_of_phong(float exponent) { return 1 - std::sqrt(saturate(exponent / 1000)); }

/// Exporters disagree on which way opacity runs, and nobody means a surface to vanish.
inline void set_opacity(Material& material, float opacity) {
  if (opacity > 0 && opacity < 1) {
    material.base_color.w = opacity;
    material.alpha_mode = AlphaMode::blend;
  }
}

/// Vertex colours replace a material's own, so their primitives get a white copy of it.
void whiten_under_colors(Scene& scene);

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
  bool is_chosen() const { return origin_.has_value(); }
  DMat4 to_world() const { return glm::translate(DMat4(1), origin_.value_or(DVec3(0))); }

 private:
  std::optional<DVec3> origin_;
};

}  // namespace twinlight
