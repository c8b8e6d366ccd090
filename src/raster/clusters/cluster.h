// A patch of up to 96 triangles with one material: the unit that the rasterizer culls and transforms.
#pragma once

#include "core/math.h"
#include "scene/material.h"

namespace twinlight {

inline constexpr int kClusterVertices = 64;
inline constexpr int kClusterTriangles = 96;

/// A triangle up to this many pixels a side can be set up in 32 bits, and drawn by spans.
inline constexpr int kMaxSpanSide = 64;

/// What a fragment needs before it may hide what lies behind it. Each kind is drawn by itself.
enum class Solidity : u8 { opaque, masked, see_through };
inline constexpr int kSolidities = 3;

inline Solidity solidity_of(const Material& material) {
  if (material.alpha_mode == AlphaMode::blend || material.transmission > 0) return Solidity::see_through;
  return material.alpha_mode == AlphaMode::mask ? Solidity::masked : Solidity::opaque;
}

/// Stored by axis, for SIMD lanes and for a warp's coalesced loads.
template <int kCount>
struct Points {
  float x[kCount], y[kCount], z[kCount];

  TL_INLINE Vec3 operator[](int i) const { return {x[i], y[i], z[i]}; }
  TL_INLINE void set(int i, Vec3 point) {
    x[i] = point.x;
    y[i] = point.y;
    z[i] = point.z;
  }
};

/// A number below 2^bits that equal points share.
TL_INLINE u32 hash_of(Vec3 point, int bits) {
  point += 0.0f;  // -0 becomes +0
  return (bits_of(point.x) * 0x9e3779b1 ^ bits_of(point.y) * 0x85ebca6b ^ bits_of(point.z) * 0xc2b2ae35) >>
         (32 - bits);
}

/// Of fixed size, so that a warp loads it without first reading offsets or counts. Spare vertices repeat the
/// first, and spare triangles have no area.
struct alignas(128) Cluster {
  Points<kClusterVertices> positions;
  u32 triangles[kClusterTriangles];  // bytes 0 to 2: the corners; byte 3: its own place in this array
};

TL_INLINE int corner_of(u32 triangle, int corner) { return int(triangle >> 8 * corner & 255); }
TL_INLINE u32 place_of(u32 triangle) { return triangle >> 24; }
/// With its second and third corners swapped.
TL_INLINE u32 reversed(u32 triangle) { return permute_bytes(triangle, 0, 0x3120); }
/// Only the first triangle has place 0, and a spare one is all zeros.
TL_INLINE bool is_spare(u32 triangle, int place) { return place_of(triangle) != u32(place); }

/// In the mesh's space.
struct alignas(16) Extent {
  Vec3 center;
  float radius;
};

struct alignas(16) ClusterBounds {
  Extent sphere;
  Vec3 cone_axis;     // of its triangles' normals
  float cone_cutoff;  // the sine of the cone's half-angle
  float fine_limit;   // magnified to more pixels per unit than this, the cluster is coarse: see cull.h
  u32 first_number;   // in ClusterView::numbers
  u32 is_double_sided;
  u32 unused;  // so that no copy reads padding that was never written
};

/// Of the clusters of one mesh and one solidity.
struct alignas(16) GroupBounds {
  Extent sphere;        // holds all of theirs
  float largest_grain;  // the inverse of their least fine_limit
};

struct ClusterView {
  const Cluster* clusters;
  const ClusterBounds* bounds;
  const GroupBounds* groups;
  const u32* numbers;  // for each triangle of each cluster, its number within the mesh
};

}  // namespace twinlight
