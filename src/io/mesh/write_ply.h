// A scene's triangles as one binary PLY.
#pragma once

#include "io/byte_sink.h"
#include "scene/scene.h"

namespace twinlight {

/// Positions only, after `from_world`. Every instance is written out, and no vertex that no triangle uses.
/// Throws FileError if 32-bit indices cannot count the vertices.
void write_ply(ByteSink& file, const Scene& scene, const DMat4& from_world);

}  // namespace twinlight
