#include "bvh/build.h"

#include "bvh/stages.h"

namespace twinlight {
namespace {

LeafRule leaf_rule(Layout layout, bool holds_instances) {
  if (holds_instances) return {.most_triangles = 1, .leaves_are_nodes = layout == Layout::compressed};
  if (layout == Layout::compressed) return {.most_triangles = 3};
  return {.most_triangles = 8, .share_a_record = true};
}

BinaryTree cluster(Device& device, Buffer<Piece> pieces, PieceOrder order) {
  if (order.is_crowded) refine(device, pieces.data(), order);
  return cluster_pieces(device, pieces.data(), order);
}

WideTree widen(Device& device, BinaryTree binary, TriangleList input, BuildOptions options) {
  reinsert(device, binary.view(), options.reinsertion_rounds);
  const LeafRule rule = leaf_rule(options.layout, input.count == 0);
  Workspace work(device);
  std::optional<Families> families = collapse(device, work, binary.view(), rule, options.depth_limit);
  if (!families) {
    rebalance(device, binary);
    families = collapse(device, work, binary.view(), rule, kMaxTreeDepth);
  }
  if constexpr (!Device::kIsGpu)
    if (options.layout == Layout::lanes) return write_lanes(device, *families, input);
  return write_compressed(device, *families, input);
}

}  // namespace

WideTree build_tree(Device& device, TriangleList input, BuildOptions options) {
  Workspace work(device);
  if (input.count == 0)  // no ray meets a point
    input = {work.copy_of(std::vector<Triangle>(1)), work.copy_of(std::vector<TriangleLabel>(1)), 1};
  const Box box = bounds_of(device, input);
  const MortonGrid grid(box);
  Buffer<Piece> pieces = presplit(device, input, grid, options.split_budget);
  PieceOrder order = sort_pieces(device, pieces, grid);

  const TriangleList distinct = order.is_crowded ? without_copies(device, work, input) : input;
  if (distinct.count < input.count) {
    pieces = presplit(device, distinct, grid, options.split_budget);
    order = sort_pieces(device, pieces, grid);
  }
  BinaryTree binary = cluster(device, std::move(pieces), std::move(order));
  WideTree tree = widen(device, std::move(binary), distinct, options);
  tree.box = box;
  tree.lacks_copies = distinct.count < input.count;
  return tree;
}

WideTree build_instance_tree(Device& device, const Box* boxes, u32 count, BuildOptions options) {
  Buffer<Piece> pieces(device, count);
  Piece* piece = pieces.data();
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) { piece[i] = {boxes[i], i}; });
  PieceOrder order = sort_pieces(device, pieces, MortonGrid(bounds_of(device, pieces)));
  BinaryTree binary = cluster(device, std::move(pieces), std::move(order));
  return widen(device, std::move(binary), {}, options);
}

}  // namespace twinlight
