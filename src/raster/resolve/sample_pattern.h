// Where a pixel's samples lie.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/geometry.h"

namespace twinlight {

/// Offsets from the pixel's centre, in pixels. Each has a row and a column of its own, and their mean is the
/// centre. They are Hammersley's points with every other digit flipped, which for four is the rotated grid of
/// multisampling hardware. Neighbours in the list lie close together, so that they can be shaded as one.
inline std::vector<Vec2> sample_pattern(u32 count) {
  std::vector<u32> columns(count);
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::sort(columns, {}, [](u32 column) { return reverse_bits(column) ^ 0x55555555; });
  std::vector<Vec2> offsets(count);
  for (u32 row = 0; row < count; ++row) offsets[row] = (Vec2(columns[row], row) + 0.5f) / float(count) - 0.5f;
  std::ranges::stable_sort(offsets, {}, [](Vec2 offset) {
    const auto spread = [](float x) { return spread_by_three(u64((x + 0.5f) * 65536)); };
    return spread(offset.y) << 1 | spread(offset.x);
  });
  return offsets;
}

}  // namespace twinlight
