// Moving things by a transform. Scale changes where a camera or a light is, and nothing else about it.
#pragma once

#include "scene/scene.h"

namespace twinlight {

Object placed(Object object, const DMat4& transform);
Camera placed(Camera camera, const DMat4& transform);
Light placed(Light light, const DMat4& transform);

}  // namespace twinlight
