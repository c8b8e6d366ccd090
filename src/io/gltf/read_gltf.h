// glTF 2.0, as .gltf or .glb.
#pragma once

#include <filesystem>

#include "core/error.h"
#include "io/selection.h"
#include "scene/scene.h"

namespace twinlight {

/// The file's default scene, not yet validated or posed. Errors and warnings start with a JSON path where
/// there is one, and leave out the file's name.
Scene read_gltf(const std::filesystem::path& path, const Selection& selection, const Warn& warn);

}  // namespace twinlight
