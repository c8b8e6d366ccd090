#include "dataset/recipe/trellis_lights.h"

namespace twinlight::dataset {

Light trellis_key_light() {
  return {.name = "key", .intensity = Vec3(79.6f), .position = {4, 6, -1}, .radius = 0.25f};
}

Environment trellis_environment() {
  constexpr int kRows = 128;
  constexpr float kWorld = 0.0509f, kLamp = 4, kHalfSideOverHeight = 12.5f / 10;
  Environment map = {2 * kRows, kRows, {}};
  map.radiance.resize(size_t(map.width) * map.height);
  for (int x = 0; x < map.width; ++x) {
    const Vec3 level = direction_at({(float(x) + 0.5f) / float(map.width), 0.5f});
    const float edge_row =
        std::atan(kHalfSideOverHeight / max_of(std::abs(level.x), std::abs(level.z))) / kPi * kRows;
    for (int y = 0; y < kRows; ++y)
      map.radiance[size_t(y) * map.width + x] = Vec3(kWorld + kLamp * saturate(edge_row - float(y)));
  }
  return map;
}

}  // namespace twinlight::dataset
