// A view for a scene that brings no camera.
#pragma once

#include "render/settings.h"
#include "scene/scene.h"

namespace twinlight {

/// The middle of the scene's bounds, or the origin if it is empty.
DVec3 middle_of(const Scene& scene);

/// A Camera::to_world that shows every vertex, with a margin, from the front, the right and above. The
/// target, if there is one, lies at the picture's centre. A flat, one-sided model is seen from its own front.
DMat4 three_quarter_view(const Scene& scene, const Projection& projection, Size size, DVec3 up,
                         const std::optional<DVec3>& target);

}  // namespace twinlight
