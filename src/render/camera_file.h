// A camera and the size of its picture, as JSON that names its own conventions.
#pragma once

#include "render/settings.h"

namespace twinlight {

struct SizedCamera {
  Camera camera;
  Size size;
};

std::string camera_file_text(const SizedCamera& view);

/// Gives back what camera_file_text() was given, with any perspective as Intrinsics. Throws FileError.
SizedCamera read_camera_file(const std::filesystem::path& path);

}  // namespace twinlight
