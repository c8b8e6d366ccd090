// Builds the tree on the device: pre-split, sort and cluster, reinsert, collapse. Nothing depends on timing,
// so every device builds the same bytes.
#pragma once

#include "bvh/wide_tree.h"
#include "compute/buffer.h"

namespace twinlight {

/// In the device's memory. Coordinates are finite; triangles may be degenerate or coincide.
struct TriangleList {
  const Triangle* triangles;
  const TriangleLabel* labels;
  u32 count;
};

struct BuildOptions {
  float split_budget = 0.5f;  // the most splits, per triangle
  int reinsertion_rounds = 0;
  u32 depth_limit = kMaxTreeDepth;  // a deeper tree is replaced by a balanced one
};

inline constexpr BuildOptions kFastBuild = {};
inline constexpr BuildOptions kBestBuild = {.reinsertion_rounds = 8};

/// Whether the time that kBestBuild takes is won back by tracing this many rays.
inline bool repays_best_build(double rays, u32 triangles) {
  constexpr double kRaysPerTriangle = Device::kIsGpu ? 250 : 100;
  return rays > kRaysPerTriangle * triangles;
}

struct WideTree {
  Buffer<WideNode> nodes;
  Buffer<PackedTriangle> triangles;

  TreeView view() const { return {nodes.data(), triangles.data()}; }
};

WideTree build_tree(Device& device, TriangleList input, BuildOptions options);

}  // namespace twinlight
