// One block draws all the large triangles that touch its tile. Opaque keys stay in registers meanwhile, so
// overdraw costs no memory traffic: each pixel gets one atomic at the end.
#pragma once

#include "raster/visibility/cuda/queues.cuh"
#include "raster/visibility/cuda/spans.cuh"

namespace twinlight {

// A warp owns a patch of the tile. Its lanes lie on one band of the patch, as the keys do in memory, and each
// lane has the pixel at that place in every band.
inline constexpr int kPatchBands = 16;
inline constexpr int kPatchWidth = kWarpSize / kBandRows, kPatchHeight = kPatchBands * kBandRows;
inline constexpr int kPatchesAcross = kTileSize / kPatchWidth;
inline constexpr int kWarpsPerTile = kPatchesAcross * kTileSize / kPatchHeight;
inline constexpr int kTileThreads = kWarpsPerTile * kWarpSize;
// Boxes examined between two barriers. The list of hits has room for all of them.
inline constexpr int kBoxesPerScan = 4096;

__device__ inline int lane_x() { return lane_index() / kBandRows; }
__device__ inline int lane_y() { return lane_index() % kBandRows; }

struct PatchTriangle {
  Edges edges;  // from the patch's corner
  NearnessPlane nearness;
  float dx, dy;  // from the corner of the triangle's box to the patch's
  u32 pen;

  /// False if the triangle misses the patch.
  __device__ bool set_up(const ScreenTriangle t, const Canvas& canvas, int x, int y) {
    const PixelBox box = pixel_box(t, canvas);
    if (x + kPatchWidth <= box.x || x >= box.x + box.width || y + kPatchHeight <= box.y ||
        y >= box.y + box.height)
      return false;
    *this = {edges_from<i64>(t, x, y), nearness_plane<i64>(t, box), float(x - box.x), float(y - box.y), t.id};
    return edges.may_reach(kPatchWidth, kPatchHeight);
  }

  __device__ bool covers(int band) const { return edges.inside(lane_x(), lane_y() + band * kBandRows) >= 0; }
  __device__ float nearness_in(int band) const {
    return nearness.at(dx + float(lane_x()), dy + float(lane_y()) + float(band * kBandRows));
  }
};

/// One lane's pixels of a patch.
template <class Target>
struct PatchPixels {
  int x, y;
  u32 first_key, keys_per_band;
  Key nearest[Target::kIsPlain ? kPatchBands : 1] = {};

  __device__ PatchPixels(const Canvas& canvas, int left, int top, int sheet)
      : x(left + lane_x()),
        y(top + lane_y()),
        first_key(canvas.index(x, y, sheet)),
        keys_per_band(kBandRows * canvas.pitch) {}

  __device__ void draw(const PatchTriangle& t, u32 id, const PlainTarget& /*target*/) {
    TL_UNROLL
    for (int band = 0; band < kPatchBands; ++band)
      if (const Key key = make_key(t.nearness_in(band), id); t.covers(band) && key > nearest[band])
        nearest[band] = key;
  }

  __device__ void finish(const PlainTarget& target) const {
    TL_UNROLL
    for (int band = 0; band < kPatchBands; ++band)
      if (nearest[band] != kEmptyKey)
        atomic_max(target.keys[first_key + band * keys_per_band], nearest[band]);
  }

  // Several bands take each step together, so that their loads are in flight at once.
  __device__ void draw(const PatchTriangle& t, const Stencil& stencil, const TestedTarget& target) const {
    constexpr int kAtOnce = 4;
    TL_NO_UNROLL
    for (int first = 0; first < kPatchBands; first += kAtOnce) {
      const auto where = [&](auto test) {
        u32 bands = 0;
        TL_UNROLL
        for (int i = 0; i < kAtOnce; ++i) bands |= u32(test(first + i)) << i;
        return bands;
      };
      const auto key = [&](int band) { return make_key(t.nearness_in(band), stencil.id); };
      u32 bands = where([&](int band) { return t.covers(band); });
      if (!bands) continue;
      bands &= where([&](int band) {
        return target.may_win(first_key + band * keys_per_band, x, y + band * kBandRows, key(band));
      });
      if (!bands) continue;
      bands &= where([&](int band) {
        return stencil.shows_at(target.scene.textures, float(x), float(y + band * kBandRows));
      });
      while (bands) {
        const int band = first + take_lowest(bands);
        target.commit(first_key + band * keys_per_band, key(band));
      }
    }
  }

  __device__ static void finish(const TestedTarget& /*target*/) {}
};

template <class Target>
__device__ inline void draw_tile(const Canvas& canvas, const Queues& queues, u32 tile, const Target& target,
                                 WarpPens<Target>& pens) {
  __shared__ int hits[kBoxesPerScan];
  __shared__ int hit_count;
  const u32 across = canvas.pitch / kTileSize, down = canvas.sheet_rows / kTileSize;
  const int tile_x = int(tile % across), tile_y = int(tile / across % down),
            sheet = int(tile / across / down);
  const int large_count = queues.counters[Queues::kFirstLarge + sheet];

  const int patch = int(threadIdx.x / kWarpSize);
  const int x = tile_x * kTileSize + patch % kPatchesAcross * kPatchWidth;
  const int y = tile_y * kTileSize + patch / kPatchesAcross * kPatchHeight;
  PatchPixels<Target> pixels(canvas, x, y, sheet);

  // No bins, so none can overflow: every tile looks at the box of every large triangle of its sheet.
  for (int base = 0; base < large_count; base += kBoxesPerScan) {
    if (threadIdx.x == 0) hit_count = 0;
    __syncthreads();
    const int end = min_of(base + kBoxesPerScan, large_count);
#pragma unroll 4
    for (int slot = base + int(threadIdx.x); slot < end; slot += kTileThreads) {
      const TileBox box = queues.large_boxes(sheet)[slot];
      if (box.left <= tile_x && tile_x <= box.right && box.top <= tile_y && tile_y <= box.bottom)
        hits[atomicAdd(&hit_count, 1)] = slot;
    }
    __syncthreads();
    // The lanes set up 32 triangles at once, then draw together those that reach the patch.
    for (int first = 0; first < hit_count; first += kWarpSize) {
      const int own = first + lane_index();
      PatchTriangle t;
      const bool reaches = own < hit_count && t.set_up(queues.large(sheet)[hits[own]].triangle, canvas, x, y);
      if (reaches) t.pen = pens.hold(target, t.pen, sheet);
      __syncwarp();
      for (u32 lanes = __ballot_sync(kAllLanes, reaches); lanes;) {
        const PatchTriangle shared = from_lane(t, take_lowest(lanes));
        pixels.draw(shared, pens[shared.pen], target);
      }
      __syncwarp();
    }
    __syncthreads();
  }

  pixels.finish(target);
}

}  // namespace twinlight
