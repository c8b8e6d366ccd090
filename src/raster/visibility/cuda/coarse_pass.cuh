// Launch 1: clears the keys, and clips, projects and queues the triangles of coarse clusters.
#pragma once

#include "compute/cuda/graph.cuh"
#include "compute/device.h"
#include "raster/visibility/clip.h"
#include "raster/visibility/cuda/queues.cuh"
#include "raster/visibility/cull.h"

namespace twinlight {

/// Calls emit(ScreenTriangle) for the pieces of the triangle at one place of each coarse cluster of a run.
/// The whole warp calls this.
template <class Emit>
__device__ inline void clip_coarse_clusters(const DrawList& list, u32 run_index, u32 sheet, int place,
                                            Emit emit) {
  const CoarseRun run = load_constant(list.work.coarse_runs + run_index);
  const Draw draw = list.draw(run.object, sheet);
  if (!may_have_coarse_clusters(load_constant(list.clusters.groups + run.group), draw)) return;
  for (u32 base = run.first; base < run.end; base += kWarpSize * run.stride) {
    const u32 own = base + lane_index() * run.stride;
    const bool is_coarse = own < run.end && classify(load_constant(list.clusters.bounds + own), draw,
                                                     list.canvas) == ClusterClass::coarse;
    for (u32 lanes = __ballot_sync(kAllLanes, is_coarse); lanes;) {
      const u32 index = base + take_lowest(lanes) * run.stride;
      const ClusterBounds& bounds = list.clusters.bounds[index];
      const Cluster& cluster = list.clusters.clusters[index];
      const u32 triangle = cluster.triangles[place];
      if (is_spare(triangle, place)) continue;
      const u32 id = draw.object.first_id + list.clusters.numbers[bounds.first_number + place];
      Clipper(draw, list.canvas).clip(cluster, triangle, draw.facing(bounds.is_double_sided), id, emit);
    }
  }
}

// Streaming stores: a 4K buffer is larger than L2, and should not push everything else out of it.
__device__ inline void clear_sheet([[maybe_unused]] const Canvas& canvas, [[maybe_unused]] u32 blocks) {
#ifdef __CUDA_ARCH__
  const u32 pairs = u32(canvas.pitch) * canvas.sheet_rows / 2;
  longlong2* sheet = reinterpret_cast<longlong2*>(canvas.keys) + blockIdx.y * pairs;
  for (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < pairs; i += blocks * blockDim.x)
    __stcs(sheet + i, longlong2{kEmptyKey, kEmptyKey});
#endif
}

/// The grid is (blocks that clear and then coarse runs, sheets). A run has a thread for each triangle of a
/// cluster.
static __global__ void __launch_bounds__(kClusterTriangles, blocks_that_fit(kClusterTriangles, 8))
    coarse_pass(const __grid_constant__ DrawList list, const Queues queues, u32 clearing_blocks) {
  let_next_kernel_start();  // the fine pass may start; it waits before its first write
  if (blockIdx.x < clearing_blocks) {
    clear_sheet(list.canvas, clearing_blocks);
    return;
  }
  const int sheet = int(blockIdx.y);
  clip_coarse_clusters(list, blockIdx.x - clearing_blocks, sheet, int(threadIdx.x),
                       [&](const ScreenTriangle& t) { queues.push(t, sheet, list.canvas); });
}

}  // namespace twinlight
