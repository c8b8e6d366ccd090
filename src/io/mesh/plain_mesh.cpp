#include "io/mesh/plain_mesh.h"

#include <tbb/parallel_for_each.h>

#include <algorithm>

#include "core/color.h"

namespace twinlight {

float white_of_floats(const std::vector<Vec4>& colors) {
  return std::ranges::any_of(colors, [](Vec4 color) { return largest(Vec3(color)) > 1.5f; }) ? 255 : 1;
}

void decode_colors(std::vector<Vec4>& colors, float white) {
  tbb::parallel_for_each(colors, [white](Vec4& color) {
    for (int i = 0; i < 3; ++i) color[i] = srgb_to_linear(saturate(color[i] / white));
  });
}

}  // namespace twinlight
