// The builder's stages, in the order in which they run.
#pragma once

#include <optional>

#include "bvh/binary_tree.h"
#include "bvh/build.h"
#include "bvh/morton_grid.h"

namespace twinlight {

/// A part of a triangle.
struct Piece {
  Box box;
  u32 triangle;  // its place in the input
};

Box bounds_of(Device& device, TriangleList input);

/// At least one piece for each triangle, and at most `budget` more on average.
Buffer<Piece> presplit(Device& device, TriangleList input, MortonGrid grid, float budget);

/// The leaves of the result are in Morton order.
BinaryTree cluster_pieces(Device& device, const Buffer<Piece>& pieces, MortonGrid grid);

void reinsert(Device& device, BinaryView tree, int rounds);

/// Nothing if the result would have more than `depth_limit` levels.
std::optional<WideTree> collapse(Device& device, BinaryView binary, TriangleList input, u32 depth_limit);

}  // namespace twinlight
