// Pictures from PNG, JPEG, EXR, HDR and NPY files, as numbers to compare.
#pragma once

#include <filesystem>
#include <vector>

#include "core/portable.h"

namespace twinlight {

/// Rows run from top to bottom, and a pixel's channels lie together: grey, grey and alpha, RGB or RGBA.
struct Picture {
  int width = 0, height = 0, channels = 0;
  /// As stored, with no colour transform, except that 8-bit and 16-bit values are divided by `peak`. Doubles
  /// hold every uint32 label exactly.
  std::vector<double> values;
  /// What `values` were divided by: 255 or 65535, and 1 for floats and labels.
  double peak = 1;
  bool holds_labels = false;  // integers of 32 bits or more
};

/// The ending chooses the format, in any letter case. Throws FileError.
Picture read_picture(const std::filesystem::path& path);

}  // namespace twinlight
