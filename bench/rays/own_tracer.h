// twinlight's side, on the one backend that the program is linked with.
#pragma once

#include "scene/scene.h"
#include "tracer.h"

namespace twinlight::bench {

bool backend_is_gpu();

/// The fast tree, then the best.
Tracers own_tracers(int threads);

/// A scene as the tracers take it.
struct Soup {
  std::vector<Triangle> triangles;
  Box bounds;
  DVec3 origin;  // where the triangles' zero lies in the file's coordinates
};

Soup soup_of(Scene scene);

/// The closest hits of rays 0, stride, 2 * stride and so on, from testing every triangle.
std::vector<Hit> brute_force(std::span<const Triangle> triangles, std::span<const Ray> rays, u32 stride);

}  // namespace twinlight::bench
