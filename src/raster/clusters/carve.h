// Which triangles share a cluster. Sorting them along a Morton curve gives compact chunks, and a team then
// carves each chunk into round patches, from its rim inwards. Corners at the same place become one vertex,
// whatever their indices, so a triangle soup makes clusters as good as an indexed mesh's.
#pragma once

#include "raster/clusters/cluster.h"
#include "raster/clusters/rank.h"
#include "shading/scene_view.h"

namespace twinlight {

/// A chunk's last cluster is partly empty, so more would be better, but this many fill 48 KB of shared
/// memory.
inline constexpr int kChunkTriangles = 2304;
static_assert(kChunkTriangles <= 1 << kRankIndexBits);

/// Maps a mesh's box into the unit cube.
struct UnitCube {
  Vec3 low;
  float scale;

  static UnitCube around(const Box& box) { return {box.low, 1 / max_of(largest(box.size()), 1e-30f)}; }
  TL_INLINE Vec3 operator()(Vec3 point) const { return (point - low) * scale; }
};

/// Some triangles of one primitive, which lie together in the sorted order.
struct Chunk {
  UnitCube cube;
  u32 first, count;
  u32 first_patch;
  u32 first_element;  // of the mesh
  u32 group;
  bool is_double_sided;
  bool is_loose;  // its vertices may part, so only those with one index are the same

  /// Even if no vertex is shared, every patch but the last has a third as many triangles as vertices.
  u32 most_patches() const { return divide_up<u32>(count, kClusterVertices / 3); }
};

/// The triangles of one cluster: a range of Carving's arrays. An unused patch has none.
struct Patch {
  u32 chunk, first, count;
};

/// In a corner's byte: no earlier corner of the patch has this vertex.
inline constexpr u32 kNewVertex = 0x80;

struct Carving {
  const Corners* elements;
  const Vec3* positions;
  const Chunk* chunks;
  Patch* patches;
  u32* numbers;  // as ClusterView::numbers
  u32* corners;  // as Cluster::triangles, with kNewVertex

  TL_INLINE Vec3 position(u32 element, int corner) const {
    return positions[elements[element].vertices[corner]];
  }
};

/// A team's working memory for one chunk.
class Carver {
 public:
  /// `sorted` holds all elements in the order of their codes. Returns the number of patches.
  TL_INLINE u32 carve(auto& team, const Carving& out, const u32* sorted, u32 chunk_index) {
    const Chunk chunk = out.chunks[chunk_index];
    const u32* elements = sorted + chunk.first;
    const int count = int(chunk.count);
    team.for_each(count, [&](int i) {
      const auto corner = [&](int c) { return chunk.cube(out.position(elements[i], c)); };
      centroids_.set(i, corner(0) + corner(1) + corner(2));
    });

    const Vec3 middle = centroids_[count / 2];
    u32 patch_count = 0;
    for (int done = 0; done < count; ++patch_count) {
      const int candidates = min_of(count - done, kClusterTriangles);
      find_candidates(team, count, middle);
      team.for_each(3 * candidates, [&](int c) {
        const u32 vertex = out.elements[elements[index_in(nearest_[c / 3])]].vertices[c % 3];
        corners_.set(c, chunk.is_loose ? Vec3(vertex >> 16, vertex & 0xffff, 0) : out.positions[vertex]);
      });
      team.first_equals(3 * candidates, corners_, first_use_);
      team.running_sums(3 * candidates, [&](int c) { return first_use_[c] == c; }, vertices_so_far_);

      const int taken =
          int(team.sum(candidates, [&](int t) { return vertices_so_far_[3 * t + 2] <= kClusterVertices; }));
      const u32 first = chunk.first + done;
      team.for_each(taken, [&](int t) {
        out.numbers[first + t] = elements[index_in(nearest_[t])] - chunk.first_element;
        out.corners[first + t] =
            corner_byte(3 * t) | corner_byte(3 * t + 1) << 8 | corner_byte(3 * t + 2) << 16 | t << 24;
        centroids_.x[index_in(nearest_[t])] = kInfinity;
        if (t == 0) out.patches[chunk.first_patch + patch_count] = {chunk_index, first, u32(taken)};
      });
      done += taken;
    }
    return patch_count;
  }

 private:
  static constexpr int kCorners = 3 * kClusterTriangles;

  // The seed is the free triangle farthest from the middle one, so that what is left stays in one piece.
  TL_INLINE void find_candidates(auto& team, int count, Vec3 middle) {
    const Vec3 seed = centroids_[index_in(team.largest(count, [&](int i) {
      const float distance = length_squared(centroids_[i] - middle);
      return distance < kInfinity ? make_rank(distance, i) : 0;
    }))];
    team.lowest(count, [&](int i) { return make_rank(length_squared(centroids_[i] - seed), i); }, nearest_);
  }

  TL_INLINE u32 corner_byte(int c) const {
    return (vertices_so_far_[first_use_[c]] - 1) | (first_use_[c] == c ? kNewVertex : 0);
  }

  Points<kChunkTriangles> centroids_;  // infinitely far once taken
  u32 nearest_[kClusterTriangles];     // the candidates: ranks of the free triangles nearest to the seed
  // For each corner of the candidates.
  Points<kCorners> corners_;
  u16 first_use_[kCorners];  // the first corner at the same place
  u16 vertices_so_far_[kCorners];
};

}  // namespace twinlight
