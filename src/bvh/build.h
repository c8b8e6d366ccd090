// Builds the tree on the device: pre-split, sort and cluster, reinsert, collapse, write. Nothing depends on
// timing, so the same input always gives the same bytes.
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

/// A GPU has only the first. A CPU has both, so that it can test the GPU's.
enum class Layout : u8 { compressed, lanes };
inline constexpr Layout kOwnLayout = Device::kIsGpu ? Layout::compressed : Layout::lanes;

struct BuildOptions {
  // The most splits, per triangle. A CPU's larger leaves gain less from them.
  float split_budget = Device::kIsGpu ? 0.5f : 0.2f;
  int reinsertion_rounds = 0;
  u32 depth_limit = kMaxTreeDepth;  // a deeper tree is replaced by a balanced one
  Layout layout = kOwnLayout;
};

inline constexpr BuildOptions kFastBuild = {};
inline constexpr BuildOptions kBestBuild = {.reinsertion_rounds = Device::kIsGpu ? 8 : 2};

/// Whether the time that kBestBuild takes is won back by tracing this many rays.
inline bool repays_best_build(double rays, u64 triangles) {
  constexpr double kRaysPerTriangle = Device::kIsGpu ? 250 : 100;
  return rays > kRaysPerTriangle * double(triangles);
}

/// The nodes, and then the records.
struct WideTree {
  WideTree() = default;
  WideTree(Device& device, Layout own_layout, size_t node_bytes, size_t record_bytes)
      : bytes(device, round_up<size_t>(node_bytes, 128) + record_bytes),
        first_record_byte(bytes.size() - record_bytes),
        layout(own_layout) {
    device.fill_bytes(bytes.data() + node_bytes, 0, first_record_byte - node_bytes);
  }

  template <class Node>
  Node* nodes() const {
    return reinterpret_cast<Node*>(bytes.data());
  }
  template <class Record>
  Record* records() const {
    return reinterpret_cast<Record*>(bytes.data() + first_record_byte);
  }
  template <class Record>
  u32 record_count() const {
    return u32((bytes.size() - first_record_byte) / sizeof(Record));
  }
  TreeView view(const Instance* instances = nullptr) const { return {nodes<u8>(), records<u8>(), instances}; }

  Buffer<u8> bytes;
  size_t first_record_byte = 0;
  Layout layout = kOwnLayout;
  Box box = {};               // of its triangles
  bool lacks_copies = false;  // of triangles that coincide, it holds only the first
};

WideTree build_tree(Device& device, TriangleList input, BuildOptions options);

/// A tree whose leaf i is instance i. There is at least one, and `boxes` is in the device's memory.
WideTree build_instance_tree(Device& device, const Box* boxes, u32 count, BuildOptions options);

/// The ids from `first` to before `end`.
struct IdRange {
  u32 first, end;
};

/// No ray meets these triangles any more. The ranges rise, and the tree must not lack copies.
void remove_triangles(Device& device, WideTree& tree, const std::vector<IdRange>& ranges);

}  // namespace twinlight
