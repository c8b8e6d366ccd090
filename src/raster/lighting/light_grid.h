// Which punctual lights reach where. The grid is fixed in the world, so it serves every view and every layer.
#pragma once

#include "shading/device_scene.h"

namespace twinlight {

struct LightGrid {
  const u32* masks;      // for each cell, a bit for each light
  u32 words;             // in a mask
  Vec3 low;              // the outermost cells reach on to the scene's bounds
  float cells_per_unit;  // 0 if there is only one cell
  glm::ivec3 cells;

  /// Calls visit(light) in order for each light that may reach the point.
  template <Real F, class Visit>
  TL_INLINE void for_each_light(Vec3Of<F> point, Visit visit) const {
    IntOf<F> cell = 0;
    if (cells_per_unit > 0) {
      const Vec3Of<F> at = (point - low) * cells_per_unit;
      const auto along = [](F x, int count) { return to_int(clamp_to(x, 0.0f, float(count - 1))); };
      cell = (along(at.z, cells.z) * cells.y + along(at.y, cells.y)) * cells.x + along(at.x, cells.x);
    }
    TL_NO_UNROLL
    for (u32 word = 0; word < words; ++word) {
      u32 bits = 0;
      for_each_distinct(cell, cell >= 0,
                        [&](u32 one, MaskOf<F> /*lanes*/) { bits |= masks[one * words + word]; });
      while (bits) visit(32 * word + take_lowest(bits));
    }
  }
};

/// `masks` receives the grid's memory.
LightGrid build_light_grid(Device& device, const DeviceScene& scene, Buffer<u32>& masks);

}  // namespace twinlight
