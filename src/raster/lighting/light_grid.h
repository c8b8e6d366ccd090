// Which punctual lights reach where. The grid is fixed in the world, so it serves every view and every layer.
#pragma once

#include "shading/device_scene.h"

namespace twinlight {

struct LightGrid {
  const u32* masks;  // for each cell, a bit for each light
  u32 words;         // in a mask
  Vec3 low;          // the outermost cells reach on to the scene's bounds
  float cells_per_unit;
  glm::ivec3 cells;

  /// Calls visit(light) in order for each light that may reach the point.
  template <class Visit>
  TL_INLINE void for_each_light(Vec3 point, Visit visit) const {
    const Vec3 at = (point - low) * cells_per_unit;
    const auto cell = [](float x, int count) { return int(clamp_to(x, 0.0f, float(count - 1))); };
    const u32* mask =
        masks +
        size_t((cell(at.z, cells.z) * cells.y + cell(at.y, cells.y)) * cells.x + cell(at.x, cells.x)) * words;
    for (u32 word = 0; word < words; ++word)
      for (u32 bits = mask[word]; bits;) visit(32 * word + take_lowest(bits));
  }
};

/// `masks` receives the grid's memory.
LightGrid build_light_grid(Device& device, const DeviceScene& scene, Buffer<u32>& masks);

}  // namespace twinlight
