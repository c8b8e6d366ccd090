// From a program's arrays to a scene.
#pragma once

#include <twinlight/twinlight.h>

#include "scene/scene.h"

namespace twinlight {

/// It is valid, and has one object and one material. Throws UsageError.
Scene scene_of(const MeshData& mesh, const std::string& name, const Warn& warn);

/// Throws UsageError, which names them, unless they are `count` times three numbers.
const Vec3* as_points(std::span<const float> values, size_t count, std::string_view name);

}  // namespace twinlight
