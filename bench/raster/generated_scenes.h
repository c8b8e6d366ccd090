// Scenes made in code, each hard on a rasterizer in its own way. Each has a camera and no light.
#pragma once

#include "scene/scene.h"

namespace twinlight::bench {

/// Sheets that fill the screen, listed from back to front. With an alpha below 1 they blend.
Scene sheets(int count, float alpha);

/// A bush of two-sided, alpha-masked cards in one mesh.
Scene foliage(int leaves);

/// Small balls, each an object with a mesh of its own.
Scene small_objects(int count);

Scene cube();

/// A rippled ball of about that many triangles.
Scene dense_ball(int triangles);

/// Scatters point lights through the lower half of the scene's bounds.
Scene with_point_lights(Scene scene, int count, float range);

}  // namespace twinlight::bench
