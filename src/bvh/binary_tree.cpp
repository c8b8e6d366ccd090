#include "bvh/binary_tree.h"

namespace twinlight {
namespace {

// Places are those of a binary heap: the root is 1, and the children of p are 2p and 2p + 1.
struct Heap {
  u32 leaves, first_leaf_place;

  TL_INLINE u32 node_at(u32 place) const {
    return place < leaves ? leaves + place - 1 : (place + leaves - first_leaf_place) % leaves;
  }
};

}  // namespace

void refit(Device& device, BinaryView tree) {
  bottom_up(device, tree, [=] TL_HOST_DEVICE(u32 index) {
    BinaryNode& node = tree.nodes[index];
    node.box = merge(tree.nodes[node.left].box, tree.nodes[node.right].box);
  });
}

void rebalance(Device& device, BinaryTree& tree) {
  const Heap heap = {tree.leaves, std::bit_ceil(tree.leaves)};
  tree.root = heap.node_at(1);
  const BinaryView view = tree.view();
  device.for_each(view.size(), [=] TL_HOST_DEVICE(u32 i) {
    const u32 place = i + 1, node = heap.node_at(place);
    view.parents[node] = place == 1 ? kNone : heap.node_at(place / 2);
    if (place < heap.leaves) view.nodes[node] = {{}, heap.node_at(2 * place), heap.node_at(2 * place + 1)};
  });
  refit(device, view);
}

}  // namespace twinlight
