// The scenes in TWINLIGHT_DATA/bench, and variations on them.
#pragma once

#include "scene/scene.h"

namespace twinlight::bench {

/// Each is read once. Its first camera is the one that the data's README gives.
const Scene& sponza();
const Scene& dragon();
const Scene& staircase();

/// With one plain material: opaque, one-sided and without textures.
Scene bare(Scene scene);

/// With three vertices of its own for each triangle, and positions alone.
Scene as_soup(Scene scene);

Scene in_studio(Scene scene);

/// Adds a sun that stands high enough to reach Sponza's floor.
Scene with_sun(Scene scene);

}  // namespace twinlight::bench
