// An environment as real-time renderers hold it. Karis 2013, "Real Shading in Unreal Engine 4".
#pragma once

#include <array>

#include "opengl/objects.h"
#include "scene/environment.h"

namespace twinlight::bench {

inline constexpr int kRoughestLevel = 4;

/// A cube map whose level k is blurred for roughness k / kRoughestLevel.
GLuint make_prefiltered_map(Objects& objects, const Environment& environment);

/// Over the cosine and the roughness: the factors of the head-on and of the grazing reflectance.
GLuint make_albedo_table(Objects& objects);

/// Irradiance over pi, as the factors of 1, x, y, z, xy, yz, zx, 3zz - 1 and xx - yy. Ramamoorthi and
/// Hanrahan 2001, "An Efficient Representation for Irradiance Environment Maps".
std::array<Vec3, 9> irradiance_polynomial(const Environment& environment);

}  // namespace twinlight::bench
