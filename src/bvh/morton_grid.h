// The cubic grid that both the pre-splitting planes and the Morton order come from.
#pragma once

#include "core/geometry.h"

namespace twinlight {

struct MortonGrid {
  static constexpr u32 kCells = 1 << 16;
  // Codes divide each cell further.
  static constexpr int kCodeBitsPerAxis = 21, kCodeBits = 3 * kCodeBitsPerAxis;

  Vec3 origin;
  float cell_size, cells_per_unit;

  TL_INLINE explicit MortonGrid(Box scene)
      : origin(scene.low),
        cell_size(max_of(largest(scene.size()), 1e-13f) / kCells),
        cells_per_unit(1 / cell_size) {}

  TL_INLINE u32 cell(float position, int axis, float bias) const {
    const float cells = fused(position - component(origin, axis), cells_per_unit, bias);
    return u32(clamp_to(cells, 0.0f, float(kCells - 1)));
  }

  TL_INLINE u64 code(Vec3 point) const {
    constexpr float kSteps = 1 << kCodeBitsPerAxis;
    const Vec3 steps = min_of((point - origin) * (cells_per_unit * (kSteps / kCells)), Vec3(kSteps - 1));
    const auto spread = [](float x) { return spread_by_three(u32(max_of(x, 0.0f))); };
    return spread(steps.x) << 2 | spread(steps.y) << 1 | spread(steps.z);
  }
};

}  // namespace twinlight
