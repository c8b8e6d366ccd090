// Launch 2: culls clusters and draws the fine ones, a warp at a time.
#pragma once

#include "compute/device.h"
#include "raster/visibility/cuda/spans.cuh"
#include "raster/visibility/cull.h"

namespace twinlight {

/// array[corner_of(triangle, corner)]. One dp4a picks the byte, scales it and adds the array's address.
template <class T>
__device__ inline T at_corner(const T* array, u32 triangle, int corner) {
  const u32 address = __dp4a(triangle, u32(sizeof(T)) << 8 * corner, u32(__cvta_generic_to_shared(array)));
  return *static_cast<const T*>(__cvta_shared_to_generic(address));
}

/// next_pixel of x and of y, in the halves of one word.
__device__ inline u32 cell_of(ScreenVertex v, const Canvas& canvas) {
  static_assert(kSubpixelBits == 8);
  const u32 both = __byte_perm(v.x + kSubpixels - 1, v.y + kSubpixels - 1, 0x6521);
  return __vimin_s16x2_relu(both, canvas.width | canvas.height << 16);
}

/// A warp's shared memory. A distant cluster leaves only a few triangles, so the survivors of several are
/// pooled until they are worth a round of set-up.
struct Pool {
  static constexpr int kClusters = 4;
  static_assert(kClusters * kClusterVertices <= 256, "a pooled vertex is named by one byte");

  int2 xy[kClusters * kClusterVertices];
  float nearness[kClusters * kClusterVertices];
  u32 cells[kClusterVertices];  // of the newest cluster
  u32 first_numbers[kClusters];
  u32 survivors[kClusters * kClusterTriangles];  // as Cluster::triangles, with corners in the pool

  __device__ ScreenTriangle assemble(u32 triangle, u32 id) const {
    const auto vertex = [&](int corner) {
      const int2 position = at_corner(xy, triangle, corner);
      return ScreenVertex{position.x, position.y, at_corner(nearness, triangle, corner)};
    };
    return {vertex(0), vertex(1), vertex(2), id};
  }

  /// Transforms a cluster into a slot and appends its surviving triangles. Returns their new count.
  __device__ int add(const Cluster& cluster, const Projector& projector, Facing facing, const Canvas& canvas,
                     int slot, int survivor_count) {
    constexpr int kOwnVertices = kClusterVertices / kWarpSize, kOwnTriangles = kClusterTriangles / kWarpSize;
    Vec3 positions[kOwnVertices];
    u32 triangles[kOwnTriangles];
    TL_UNROLL
    for (int i = 0; i < kOwnVertices; ++i) positions[i] = cluster.positions[i * kWarpSize + lane_index()];
    TL_UNROLL
    for (int i = 0; i < kOwnTriangles; ++i) triangles[i] = cluster.triangles[i * kWarpSize + lane_index()];

    TL_UNROLL
    for (int i = 0; i < kOwnVertices; ++i) {
      const int vertex = i * kWarpSize + lane_index();
      const ScreenVertex v = projector.project(positions[i]);
      xy[slot * kClusterVertices + vertex] = {v.x, v.y};
      nearness[slot * kClusterVertices + vertex] = v.nearness;
      cells[vertex] = cell_of(v, canvas);
    }
    __syncwarp();

    TL_UNROLL
    for (const u32 triangle : triangles) {
      const u32 pooled = triangle + slot * kClusterVertices * 0x010101;
      int area = 0;
      if (has_pixel_in_box(at_corner(cells, triangle, 0), at_corner(cells, triangle, 1),
                           at_corner(cells, triangle, 2)))
        area = double_area<int>(assemble(pooled, 0));
      const u32 lanes = __ballot_sync(kAllLanes, facing.keeps(area));
      if (facing.keeps(area))
        survivors[survivor_count + count_below_lane(lanes)] = area > 0 ? pooled : reversed(pooled);
      survivor_count += __popc(lanes);
    }
    __syncwarp();
    return survivor_count;
  }
};

/// The grid is (runs, sheets). A block is one warp, so none waits for a slower one.
template <class Target>
__global__ void __launch_bounds__(kWarpSize, blocks_that_fit(kWarpSize, Target::kIsPlain ? 32 : 16))
    fine_pass(const __grid_constant__ DrawList list, const __grid_constant__ Target target) {
  __shared__ Pool pool;
  __shared__ WarpPens<Target> pens;
  const ClusterRun run = load_constant(list.work.runs + blockIdx.x);
  const u32 own = run.first + lane_index();
  const ClusterBounds bounds = load_constant(list.clusters.bounds + min_of(own, run.end - 1));
  const Draw draw = list.draw(run.object, blockIdx.y);
  const bool is_fine = own < run.end && classify(bounds, draw, list.canvas) == ClusterClass::fine;
  const u32 double_sided = __ballot_sync(kAllLanes, bounds.is_double_sided);
  const Projector projector = draw.projector();

  for (u32 lanes = __ballot_sync(kAllLanes, is_fine); lanes;) {
    int survivor_count = 0;
    for (int slot = 0; slot < Pool::kClusters && lanes;) {
      const int lane = take_lowest(lanes), before = survivor_count;
      if (lane == lane_index()) pool.first_numbers[slot] = bounds.first_number;
      survivor_count = pool.add(list.clusters.clusters[run.first + lane], projector,
                                draw.facing(double_sided >> lane & 1), list.canvas, slot, survivor_count);
      slot += survivor_count > before;  // a cluster without survivors gives its slot back
    }
    for (int base = 0; base < survivor_count; base += kWarpSize) {
      const int i = base + lane_index();
      const u32 triangle = pool.survivors[min_of(i, survivor_count - 1)];
      const u32 first_number = pool.first_numbers[corner_of(triangle, 0) / kClusterVertices];
      const u32 id =
          draw.object.first_id + __ldg(list.clusters.numbers + (first_number + place_of(triangle)));
      draw_small_triangles(list.canvas, pool.assemble(triangle, id), int(blockIdx.y), i < survivor_count,
                           target, pens);
    }
    __syncwarp();
  }
}

}  // namespace twinlight
