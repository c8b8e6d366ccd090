// The triangles of coarse clusters, by size, on their way from the coarse pass to the queue pass.
#pragma once

#include "compute/atomic.h"
#include "compute/cuda/warp.cuh"
#include "raster/visibility/screen_triangle.h"

namespace twinlight {

struct alignas(16) QueuedTriangle {
  ScreenTriangle triangle;
  int sheet;
};

/// Inclusive, in tiles. Apart from the triangles, because every tile of a sheet reads all of the sheet's.
struct alignas(8) TileBox {
  u16 left, right, top, bottom;
};

/// All counters are zero between frames.
struct Queues {
  /// The counters. Each sheet has a queue of large triangles, whose counter is kFirstLarge plus its number.
  enum Counter : u8 {
    kSmall,
    kMedium,
    kPatchy,
    kHasOverflowed,
    kSheetsWithLarge,
    kFinishedBlocks,
    kFirstLarge
  };
  /// A triangle is small up to this many pixels in its box, and large beyond kMaxSpanSide.
  static constexpr int kSmallBoxPixels = 64;
  static constexpr int kLeastPatchyPixels = 24 * 24, kMostPatchyPixels = 256 * 256;
  /// With this many, there is work for all warps, and spans are the cheaper way for what they can draw.
  static constexpr int kEnoughPatchy = 4096;
  static constexpr int kSizes = 4;

  int* counters;
  QueuedTriangle* triangles;  // small, medium, patchy and large, with `capacity` for each size
  TileBox* tile_boxes;        // of the large ones
  int capacity, large_per_sheet;
  /// Whether the triangles are tested. Those with a middling box are then patchy instead of medium or large:
  /// several warps share each, so that none is long at it, and many in one tile do not all wait for that
  /// tile's block.
  bool has_patchy;

  __device__ QueuedTriangle* of_size(Counter size) const { return triangles + size_t(size) * capacity; }
  __device__ QueuedTriangle* large(int sheet) const {
    return triangles + size_t(kSizes - 1) * capacity + sheet * large_per_sheet;
  }
  __device__ TileBox* large_boxes(int sheet) const { return tile_boxes + sheet * large_per_sheet; }

  __device__ void push(const ScreenTriangle& t, int sheet, const Canvas& canvas) const {
    const PixelBox box = pixel_box(t, canvas);
    const int pixels = box.width * box.height;
    const bool is_long = SubpixelBox(t).is_large();
    const bool is_patchy =
        has_patchy && pixels <= kMostPatchyPixels &&
        (is_long || (pixels > kLeastPatchyPixels && atomic_load(counters[kPatchy]) < kEnoughPatchy));
    const bool is_large = is_long && !is_patchy;
    const Counter size = is_patchy ? kPatchy : pixels > kSmallBoxPixels ? kMedium : kSmall;
    const int slot = reserve_slot(is_large ? kFirstLarge + sheet : size);
    if (is_large && slot == 0) atomicAdd(&counters[kSheetsWithLarge], 1);
    if (u32(slot) >= u32(is_large ? large_per_sheet : capacity)) {
      counters[kHasOverflowed] = 1;  // the queue pass then draws from the clusters
      return;
    }
    (is_large ? large(sheet) : of_size(size))[slot] = {t, sheet};
    if (!is_large) return;
    const auto tile = [](u32 pixel) { return u16(pixel / kTileSize); };
    large_boxes(sheet)[slot] = {tile(box.x), tile(box.x + box.width - 1), tile(box.y),
                                tile(box.y + box.height - 1)};
  }

  // One atomic for all the lanes that arrive together with the same counter.
  __device__ int reserve_slot(int counter) const {
    const u32 peers = __match_any_sync(__activemask(), counter);
    const int rank = count_below_lane(peers);
    const int first = rank == 0 ? atomicAdd(&counters[counter], __popc(peers)) : 0;
    return __shfl_sync(peers, first, __ffs(int(peers)) - 1) + rank;
  }

  bool operator==(const Queues&) const = default;
};

}  // namespace twinlight
