// Launch 3, beside the fine pass: draws what the coarse pass queued.
#pragma once

#include "raster/visibility/cuda/coarse_pass.cuh"
#include "raster/visibility/cuda/spans.cuh"
#include "raster/visibility/cuda/tiles.cuh"

namespace twinlight {

/// One of the warps that share the queues.
struct QueueWarp {
  int index, count;
};

/// A queue overflowed. Rather than find out what is missing, draws all coarse clusters without queues.
template <class Target>
__device__ __noinline__ void draw_without_queues(const DrawList& list, QueueWarp warp, const Target& target) {
  const Canvas& canvas = list.canvas;
  // A warp takes one place of the clusters of a run, so that even a single cluster is shared out.
  const u64 items = u64(list.work.coarse_run_count) * canvas.sheet_count * kClusterTriangles;
  for (u64 item = warp.index; item < items; item += warp.count) {
    const int triangle = int(item % kClusterTriangles),
              sheet = int(item / kClusterTriangles % canvas.sheet_count);
    const u32 run = u32(item / kClusterTriangles / canvas.sheet_count);
    clip_coarse_clusters(list, run, sheet, triangle, [&](const ScreenTriangle& t) {
      rasterize_plainly(t, canvas, sheet, lane_index(), kWarpSize, target);
    });
  }
}

template <class Target>
__device__ inline void draw_small_and_medium(const Canvas& canvas, const Queues& queues, QueueWarp warp,
                                             const Target& target, WarpPens<Target>& pens) {
  constexpr int kMediumPerWarp = 4, kSmallPerWarp = Target::kIsPlain ? kWarpSize : 16;
  const int small_count = queues.counters[Queues::kSmall], medium_count = queues.counters[Queues::kMedium];
  const int medium_chunks = divide_up(medium_count, kMediumPerWarp);
  const int chunks = medium_chunks + divide_up(small_count, kSmallPerWarp);
  for (int chunk = warp.index; chunk < chunks; chunk += warp.count) {
    const bool is_medium = chunk < medium_chunks;
    const int first = is_medium ? chunk * kMediumPerWarp : (chunk - medium_chunks) * kSmallPerWarp;
    const int end =
        is_medium ? min_of(first + kMediumPerWarp, medium_count) : min_of(first + kSmallPerWarp, small_count);
    const int slot = first + lane_index();
    const QueuedTriangle queued =
        queues.of_size(is_medium ? Queues::kMedium : Queues::kSmall)[min_of(slot, end - 1)];
    draw_small_triangles(canvas, queued.triangle, queued.sheet, slot < end, target, pens);
  }
}

/// The fewer triangles there are, the more warps share each one's patches.
__device__ inline void draw_patchy(const Canvas& canvas, const Queues& queues, QueueWarp warp,
                                   const TestedTarget& target, WarpPens<TestedTarget>& pens) {
  const int count = queues.counters[Queues::kPatchy], shares = clamp_to(warp.count / max_of(count, 1), 1, 16);
  for (int item = warp.index; item < count * shares; item += warp.count) {
    const QueuedTriangle queued = queues.of_size(Queues::kPatchy)[item / shares];
    const PixelBox box = pixel_box(queued.triangle, canvas);
    const int left = box.x & -kPatchWidth, top = box.y & -kPatchHeight;
    const int across = divide_up(box.x + box.width - left, kPatchWidth),
              down = divide_up(box.y + box.height - top, kPatchHeight);
    if (item % shares >= across * down) continue;
    const u32 pen = pens.hold(target, queued.triangle.id, queued.sheet);
    for (int first = item % shares; first < across * down; first += kWarpSize * shares) {
      const int own = first + lane_index() * shares;
      const int2 corner = {left + own % across * kPatchWidth, top + own / across * kPatchHeight};
      PatchTriangle t;
      for (u32 lanes = __ballot_sync(kAllLanes, t.set_up(queued.triangle, canvas, corner.x, corner.y));
           lanes;) {
        const int lane = take_lowest(lanes);
        const int2 at = from_lane(corner, lane);
        PatchPixels<TestedTarget>(canvas, at.x, at.y, queued.sheet)
            .draw(from_lane(t, lane), pens[pen], target);
      }
    }
  }
}

/// A block for each tile, for the large triangles, then `queue_blocks` for the rest.
template <class Target>
__global__ void __launch_bounds__(kTileThreads, Target::kIsPlain ? 4 : 3)
    queue_pass(const __grid_constant__ DrawList list, const Queues queues, int queue_blocks,
               const __grid_constant__ Target target) {
  __shared__ WarpPens<Target> pens_of_warps[kWarpsPerTile];
  WarpPens<Target>& pens = pens_of_warps[threadIdx.x / kWarpSize];
  const bool has_overflowed = queues.counters[Queues::kHasOverflowed];
  const int queue_block = int(blockIdx.x) - int(gridDim.x - queue_blocks);
  const QueueWarp warp = {queue_block * kWarpsPerTile + int(threadIdx.x / kWarpSize),
                          queue_blocks * kWarpsPerTile};
  const u32 sheet_tiles = list.canvas.pitch / kTileSize * (list.canvas.sheet_rows / kTileSize);
  // An idle tile leaves at once. It does no harm if it reads its counter only after that was reset.
  if (queue_block < 0 && queues.counters[Queues::kFirstLarge + blockIdx.x / sheet_tiles] == 0) return;
  const int busy_blocks = queue_blocks + queues.counters[Queues::kSheetsWithLarge] * int(sheet_tiles);
  if (queue_block < 0) {
    if (!has_overflowed) draw_tile(list.canvas, queues, blockIdx.x, target, pens);
  } else if (has_overflowed) {
    draw_without_queues(list, warp, target);
  } else {
    // The two kinds start from opposite ends, so that a few of each do not land on the same warps.
    if constexpr (!Target::kIsPlain)
      draw_patchy(list.canvas, queues, {warp.count - 1 - warp.index, warp.count}, target, pens);
    draw_small_and_medium(list.canvas, queues, warp, target, pens);
  }

  // The last block to finish empties the queues, so that takes no launch of its own.
  __syncthreads();
  if (threadIdx.x >= kWarpSize) return;
  const int finished = threadIdx.x == 0 ? atomicAdd(&queues.counters[Queues::kFinishedBlocks], 1) : 0;
  if (from_lane(finished, 0) != busy_blocks - 1) return;
  for (int i = lane_index(); i < Queues::kFirstLarge + list.canvas.sheet_count; i += kWarpSize)
    queues.counters[i] = 0;
}

}  // namespace twinlight
