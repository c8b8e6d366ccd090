// Morph targets and skins, as in glTF 2.0, sections 3.7.2.2 and 3.7.3.
#pragma once

#include "scene/scene.h"

namespace twinlight {

/// Writes the deformer's own vertices of the scene, and nothing else. There is a transform for each node.
void deform(Deformer& deformer, std::span<const DMat4> transforms, double seconds, Scene& scene);

/// The world transform for an object with a skin, which is `at_rest` if that can be inverted. Vertices are
/// kept relative to it, which keeps the winding of a mirrored figure and the precision of a distant one.
DMat4 anchor_skin(Deformer& deformer, const DMat4& at_rest);

}  // namespace twinlight
