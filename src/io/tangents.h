// Tangents for meshes that need them and have none.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// As glTF asks, they are those of Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited". A vertex
/// between faces whose UVs mirror each other becomes two. The scene must be valid and not yet posed.
void add_missing_tangents(Scene& scene);

}  // namespace twinlight
