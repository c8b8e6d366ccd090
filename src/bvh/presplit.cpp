// Triangle pre-splitting: Karras and Aila 2013, "Fast Parallel Construction of High-Quality Bounding Volume
// Hierarchies", section 4. A triangle with a wasteful box enters the tree as several tight boxes.
#include "bvh/stages.h"
#include "compute/reduce.h"
#include "compute/sort.h"

namespace twinlight {
namespace {

// A CPU searches for a piece's triangle only now and then.
constexpr u32 kPiecesPerStep = Device::kIsGpu ? 1 : 32;

struct SplitPlane {
  int axis;
  float position;
  float importance;  // doubles with each step towards the root of the Morton order
};

// The plane through the box that the Morton order divides by first.
TL_INLINE SplitPlane most_important_plane(const MortonGrid& grid, Box box) {
  const int longest = largest_axis(box.size());
  SplitPlane best = {longest, component(box.center(), longest), 0};
  TL_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    // The bias keeps a box that ends on a plane from crossing it.
    const u32 low = grid.cell(component(box.low, axis), axis, 0.25f);
    const u32 high = grid.cell(component(box.high, axis), axis, -0.25f);
    if (low >= high) continue;
    const u32 level = highest_bit(low ^ high);
    const auto importance = float(u64(1) << (3 * level + 2 - axis));
    const float position = fused(float(high >> level << level), grid.cell_size, component(grid.origin, axis));
    if (importance > best.importance) best = {axis, position, importance};
  }
  return best;
}

// (importance * wasted area)^(1/3) as an integer, so that its sum does not depend on the order.
TL_INLINE u32 split_priority(const MortonGrid& grid, const Triangle& triangle) {
  const Box box = triangle.box();
  const Vec3 projections = abs_of(triangle.normal());
  const float wasted = max_of(box.half_area() - 0.5f * (projections.x + projections.y + projections.z), 0.0f);
  const float in_cells = min_of(wasted * grid.cells_per_unit * grid.cells_per_unit, 0x1p34f);
  // A cube root good to 6%. Unlike cbrtf, it is the same on every processor.
  return u32(float_from(bits_of(most_important_plane(grid, box).importance * in_cells) / 3 + 0x2a555555));
}

struct Halves {
  Box below, above;
};

// The boxes of what lies on each side of the plane, for the part of the triangle that is inside the box.
TL_INLINE Halves split_box(const Triangle& triangle, Box box, SplitPlane plane) {
  Box below = Box::empty(), above = Box::empty();
  TL_UNROLL
  for (int i = 0; i < 3; ++i) {
    const Vec3 a = triangle.v[i], b = triangle.v[(i + 1) % 3];
    const float from = component(a, plane.axis), to = component(b, plane.axis);
    if (from <= plane.position) below = merge(below, a);
    if (from >= plane.position) above = merge(above, a);
    if ((from < plane.position) == (to < plane.position)) continue;
    // The crossing is rounded, so it is entered with its error: else the pieces could leave a gap.
    const Vec3 crossing =
        with_component(lerp(a, b, (plane.position - from) / (to - from)), plane.axis, plane.position);
    const Vec3 error = with_component((abs_of(a) + abs_of(b)) * 0x1p-21f, plane.axis, 0);
    below = merge(below, Box{crossing - error, crossing + error});
    above = merge(above, Box{crossing - error, crossing + error});
  }
  below = overlap(below, box);
  above = overlap(above, box);
  if (below.is_empty()) below = above.is_empty() ? box : above;
  if (above.is_empty()) above = below;
  return {below, above};
}

// Walks down the triangle's recursive split to one piece. The paper has one thread make all the pieces of a
// triangle; a thread for each piece needs no stack, and a huge triangle holds nobody up.
TL_INLINE Box piece_box(const MortonGrid& grid, const Triangle& triangle, u32 piece, u32 pieces) {
  Box box = triangle.box();
  while (pieces > 1) {
    const auto [below, above] = split_box(triangle, box, most_important_plane(grid, box));
    const float share = largest(below.size()) / max_of(largest(below.size()) + largest(above.size()), 1e-30f);
    const u32 pieces_below = clamp_to(u32(fused(float(pieces), saturate(share), 0.5f)), 1u, pieces - 1);
    if (piece < pieces_below) {
      box = below;
      pieces = pieces_below;
    } else {
      box = above;
      pieces -= pieces_below;
      piece -= pieces_below;
    }
  }
  return box;
}

}  // namespace

Box bounds_of(Device& device, TriangleList input) {
  const auto box = [=] TL_HOST_DEVICE(u32 i) -> Box { return input.triangles[i].box(); };
  return merged_boxes(device, input.count, box);
}

Box bounds_of(Device& device, const Buffer<Piece>& input) {
  const Piece* pieces = input.data();
  const auto box = [=] TL_HOST_DEVICE(u32 i) -> Box { return pieces[i].box; };
  return merged_boxes(device, u32(input.size()), box);
}

// Splits are shared out by priority, rounding down. The paper searches for the factor that spends the whole
// budget; without that search, an even mesh is left almost unsplit, as it should be.
Buffer<Piece> presplit(Device& device, TriangleList input, MortonGrid grid, float budget) {
  const Triangle* triangles = input.triangles;
  const u32 count = input.count;
  Workspace work(device);
  u32* first_piece = work.array<u32>(count + 1);  // at first it holds the priorities
  const u64 total_priority = reduce(
      device, count, u64(0),
      [=] TL_HOST_DEVICE(u32 i) -> u64 { return first_piece[i] = split_priority(grid, triangles[i]); },
      [] TL_HOST_DEVICE(u64 a, u64 b) -> u64 { return a + b; });
  const float splits_per_priority = budget * float(count) / float(total_priority + 1);
  device.for_each(count + 1, [=] TL_HOST_DEVICE(u32 i) {
    first_piece[i] = i < count ? 1 + u32(splits_per_priority * float(first_piece[i])) : 0;
  });
  exclusive_sum(device, first_piece, count + 1);

  const u32 total = device.read(first_piece + count);
  Buffer<Piece> result(device, total);
  Piece* pieces = result.data();
  device.for_each(divide_up(total, kPiecesPerStep), [=] TL_HOST_DEVICE(u32 step) {
    const u32 start = step * kPiecesPerStep;
    u32 owner = find_interval(start - min_of(start, total - count), min_of(start + 1, count), start,
                              [&](u32 triangle) { return first_piece[triangle]; });
    for (u32 i = start; i < min_of(start + kPiecesPerStep, total); ++i) {
      owner += i > start && first_piece[owner + 1] == i;
      const u32 first = first_piece[owner];
      pieces[i] = {piece_box(grid, triangles[owner], i - first, first_piece[owner + 1] - first), owner};
    }
  });
  return result;
}

}  // namespace twinlight
