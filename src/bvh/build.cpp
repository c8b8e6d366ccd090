#include "bvh/build.h"

#include "bvh/stages.h"

namespace twinlight {

WideTree build_tree(Device& device, TriangleList input, BuildOptions options) {
  if (input.count == 0) {
    WideTree empty_root = {Buffer<WideNode>(device, 1), {}};
    empty_root.nodes.fill_bytes(0);
    return empty_root;
  }
  const MortonGrid grid(bounds_of(device, input));
  BinaryTree binary = cluster_pieces(device, presplit(device, input, grid, options.split_budget), grid);
  reinsert(device, binary.view(), options.reinsertion_rounds);
  if (std::optional<WideTree> tree = collapse(device, binary.view(), input, options.depth_limit))
    return std::move(*tree);
  rebalance(device, binary);
  return collapse(device, binary.view(), input, kMaxTreeDepth).value();
}

}  // namespace twinlight
