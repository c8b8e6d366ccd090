// Colours that show values which a format cannot hold. They are for looking at, not for measuring.
#pragma once

#include "core/math.h"
#include "core/pixels.h"

namespace twinlight {

/// Labels get hues, with neighbouring numbers far apart. Floats are stretched over the picture's own range.
/// A pixel of zeros, where nothing was hit, is black.
class FalseColor {
 public:
  explicit FalseColor(const Pixels& pixels);

  /// Each channel is from 0 to 1.
  Vec3 at(size_t pixel) const;

 private:
  Vec3 floats_at(size_t pixel) const;

  Pixels pixels_;
  Vec3 low_ = Vec3(kInfinity);
  float extent_ = 0;  // one for all channels, so that shapes keep their proportions
};

}  // namespace twinlight
