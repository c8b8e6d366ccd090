// Lights without a surface.
#pragma once

#include <string>

#include "core/math.h"

namespace twinlight {

enum class LightKind : u8 { sun, point, spot };

/// A light of KHR_lights_punctual. Lights with an area are emissive meshes.
struct Light {
  std::string name;
  LightKind kind = LightKind::point;
  Vec3 intensity = {1, 1, 1};  // pi makes white paper read 1, head-on and at distance 1
  DVec3 position = {0, 0, 0};
  Vec3 direction = {0, 0, -1};  // of travel; unit length
  float range = kInfinity;
  float inner_angle = 0, outer_angle = kPi / 4;  // of a spot, in radians from its axis
  float radius = 0;                              // of a point light or a spot
  float angular_diameter = 0;                    // of a sun, in radians
};

}  // namespace twinlight
