// The glowing triangles of a scene, on the host.
#pragma once

#include <functional>

#include "scene/scene.h"

namespace twinlight {

/// One side of a triangle, in the device's coordinates. Its corners run anticlockwise seen from where it
/// shines.
struct GlowingTriangle {
  Triangle triangle;
  Vec3 normal;
  float area;
  Vec3 radiance;     // the mean over its texture and its alpha
  Vec3 lamp_center;  // the same for all that hang together and shine to the same side
};

/// Leaves out faint details, such as the dial of a gadget in a studio: they would cost far more than they
/// add.
std::vector<GlowingTriangle> find_emitters(const Scene& scene, const std::function<DMat4(u32)>& to_world_of,
                                           DVec3 origin, const Box& bounds);

}  // namespace twinlight
