// Materials and lights that a program describes with the keys of a scene file. Faults are UsageErrors.
#pragma once

#include "core/error.h"
#include "scene/scene.h"

namespace twinlight::scene_file {

/// A copy of the material with these changes. Its new textures join the scene's.
Material changed_material(const Material& material, std::string_view keys, Scene& scene, const Warn& warn);

/// A valid scene of lights, or of glowing objects.
Scene read_lights(std::string_view keys);

}  // namespace twinlight::scene_file
