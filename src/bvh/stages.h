// The builder's stages, in the order in which they run.
#pragma once

#include <optional>

#include "bvh/build.h"
#include "bvh/families.h"
#include "bvh/morton_grid.h"

namespace twinlight {

/// A part of a triangle, or an instance.
struct Piece {
  Box box;
  u32 triangle;  // its place in the input
};

Box bounds_of(Device& device, TriangleList input);
Box bounds_of(Device& device, const Buffer<Piece>& pieces);

/// At least one piece for each triangle, and at most `budget` more on average.
Buffer<Piece> presplit(Device& device, TriangleList input, MortonGrid grid, float budget);

/// Pieces along a Morton curve.
struct PieceOrder {
  Buffer<u32> pieces;
  Buffer<u16> gaps;  // after each: the higher, the larger the cells that it divides; 0 within one cell
  bool is_crowded;   // many pieces share a cell
};

PieceOrder sort_pieces(Device& device, const Buffer<Piece>& pieces, MortonGrid grid);

/// For a crowded order. Leaves out each triangle that a copy with a lower id hides from every ray. The result
/// lives as long as `work`.
TriangleList without_copies(Device& device, Workspace& work, TriangleList input);

/// For a crowded order. Sorts the pieces of each cell by a grid of their own.
void refine(Device& device, const Piece* pieces, PieceOrder& order);

/// The leaves of the result are in that order.
BinaryTree cluster_pieces(Device& device, const Piece* pieces, const PieceOrder& order);

void reinsert(Device& device, BinaryView tree, int rounds);

/// Nothing if the result would have more than `depth_limit` levels. It lives as long as `work`.
std::optional<Families> collapse(Device& device, Workspace& work, BinaryView binary, LeafRule rule,
                                 u32 depth_limit);

// With an empty input, the leaves are instances.
WideTree write_compressed(Device& device, Families families, TriangleList input);
WideTree write_lanes(Device& device, Families families, TriangleList input);

}  // namespace twinlight
