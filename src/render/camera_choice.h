// The camera and the picture's size, from the settings and the input.
#pragma once

#include "render/camera_file.h"
#include "scene/scene.h"

namespace twinlight {

/// Starts from the pose file, the named camera or the first, and replaces what the settings give. A view of
/// its own making shows the `subject`. Throws UsageError, or FileError for the pose file.
SizedCamera choose_camera(const std::vector<Camera>& cameras, const Scene& subject,
                          const CameraSettings& settings);

/// The same view in a picture of another size. It keeps what it shows from bottom to top.
SizedCamera resized(SizedCamera view, Size size);

}  // namespace twinlight
