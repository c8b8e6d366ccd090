// The matrices of the public header, and the cameras that they stand for.
#pragma once

#include <twinlight/twinlight.h>

#include "render/camera_file.h"

namespace twinlight {

DMat4 from_rows(const Matrix& rows);
Matrix to_rows(const DMat4& matrix);

/// What the matrices leave open is as in the model. Throws UsageError.
std::vector<Camera> cameras_from(const Cameras& given, const SizedCamera& model);

}  // namespace twinlight
