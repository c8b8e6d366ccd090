// The alpha test of answers that are never blended: a surface counts wherever it shows at all.
#pragma once

#include "shading/surface.h"

namespace twinlight {

struct ShowsAtAll {
  SceneView scene;

  TL_NOINLINE bool operator()(u32 /*ray_index*/, Hit hit) const {
    return opacity_at(scene, Element(scene, hit.id), {hit.u, hit.v}) > 0;
  }
};

}  // namespace twinlight
