// Moving cameras and lights by a transform. Scale changes where they are, and nothing else about them.
#pragma once

#include "scene/scene.h"

namespace twinlight {

Camera placed(Camera camera, const DMat4& transform);
Light placed(Light light, const DMat4& transform);

}  // namespace twinlight
