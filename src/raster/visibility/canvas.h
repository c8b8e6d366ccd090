// The visibility buffer: for each sample, the nearest element so far.
#pragma once

#include "shading/view.h"

namespace twinlight {

/// Nearness in the high half, the complement of the id in the low half. The largest key is the nearest
/// surface and ties go to the first, so the order of drawing never matters. Signed, so a nearness below zero
/// loses.
using Key = long long;  // the type of CUDA's 64-bit atomics
inline constexpr Key kEmptyKey = 0;

TL_INLINE Key make_key(float nearness, u32 id) { return Key(u64(bits_of(nearness)) << 32 | ~id); }
TL_INLINE u32 id_in(Key key) { return ~u32(key); }
TL_INLINE float nearness_in(Key key) { return float_from(u32(key >> 32)); }

/// A view, with the range of depths that the scene needs.
struct Viewpoint : View {
  float near, far;

  static Viewpoint of(const View& view, const Box& scene) {
    float reach = 1e-20f;
    for (int i = 0; i < 8; ++i) reach = max_of(reach, length(scene.corner(i) - view.eye));
    // The reciprocal of depth is as precise near as far, so the near plane only has to keep it finite.
    return {view, view.is_orthographic ? 0 : reach * 1e-9f, reach * 1.001f};
  }

  TL_INLINE float depth_at(float nearness) const { return is_orthographic ? far - nearness : 1 / nearness; }
};

inline constexpr int kTileSize = 64;
/// Pairs of rows are interleaved, so that a 32-byte sector holds 2 x 2 keys and a small triangle touches few.
inline constexpr int kBandRows = 2;

/// Sheets of one size, stacked in one tall buffer. A sheet is what one viewpoint sees: one sample of each
/// pixel of a picture, or a shadow map.
struct Canvas {
  /// Keeps the launch grids and the rows of tiles within their limits.
  static constexpr int kMostSheets = 1024;

  Key* keys;
  const Viewpoint* viewpoints;
  int sheet_count;
  int width, height;
  int pitch, sheet_rows;  // the same, padded to whole tiles, where anything may be written

  static Canvas of(Key* keys, const Viewpoint* viewpoints, int sheet_count, int width, int height) {
    return {keys,
            viewpoints,
            sheet_count,
            width,
            height,
            round_up(width, kTileSize),
            round_up(height, kTileSize)};
  }
  static size_t keys_per_sheet(int width, int height) {
    return size_t(round_up(width, kTileSize)) * round_up(height, kTileSize);
  }
  TL_INLINE u32 key_count() const { return u32(pitch) * sheet_rows * sheet_count; }

  /// `row` counts through all sheets.
  TL_INLINE u32 index(u32 x, u32 row) const {
    return (row - row % kBandRows) * pitch + row % kBandRows + x * kBandRows;
  }
  TL_INLINE u32 index(int x, int y, int sheet) const { return index(x, sheet * sheet_rows + y); }

  bool operator==(const Canvas&) const = default;
};

}  // namespace twinlight
