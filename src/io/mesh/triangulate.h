// Cuts polygons into triangles.
#pragma once

#include <span>
#include <vector>

#include "core/math.h"
#include "io/limits.h"

namespace twinlight {

/// Appends n - 2 triangles for n corners, as places in `corners` and with the polygon's winding. It may be
/// concave, and may touch itself to reach a hole. Throws FileError beyond kMostConcaveCorners.
void triangulate(std::span<const Vec3> corners, std::vector<u32>& triangles);

}  // namespace twinlight
