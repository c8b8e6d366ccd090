// The binary tree that the builder's middle stages work on.
#pragma once

#include "compute/atomic.h"
#include "compute/buffer.h"
#include "core/geometry.h"

namespace twinlight {

struct alignas(32) BinaryNode {
  Box box;
  u32 left, right;  // a leaf has its triangle in left, and kNone in right

  TL_INLINE bool is_leaf() const { return right == kNone; }
  TL_INLINE u32 other_child(u32 child) const { return left ^ right ^ child; }
};

/// The leaves come first among the nodes.
struct BinaryView {
  BinaryNode* nodes;
  u32* parents;  // kNone for the root
  u32 leaves, root;

  TL_INLINE u32 size() const { return 2 * leaves - 1; }
};

struct BinaryTree {
  Buffer<BinaryNode> nodes;
  Buffer<u32> parents;
  u32 leaves, root;

  BinaryView view() const { return {nodes.data(), parents.data(), leaves, root}; }
};

/// Calls visit(node) on every inner node, after its children: a thread climbs from each leaf, and of the two
/// that reach a node, the second goes on. Karras 2012, "Maximizing Parallelism in the Construction of BVHs,
/// Octrees, and k-d Trees".
template <class Visit>
void bottom_up(Device& device, BinaryView tree, Visit visit) {
  Buffer<u32> arrival_marks(device, tree.leaves);
  arrival_marks.fill_bytes(0);
  u32* arrivals = arrival_marks.data();
  device.for_each(tree.leaves, [=] TL_HOST_DEVICE(u32 leaf) {
    for (u32 node = tree.parents[leaf]; node != kNone; node = tree.parents[node]) {
      if (atomic_exchange_in_order(arrivals[node - tree.leaves], 1) == 0) return;
      visit(node);
    }
  });
}

/// Makes every inner node's box fit its children.
void refit(Device& device, BinaryView tree);

/// Joins the leaves anew, in their order, into a tree of the least possible depth.
void rebalance(Device& device, BinaryTree& tree);

}  // namespace twinlight
