// Sorts pieces along a Morton curve. One grid is too coarse for a tiny object in a vast scene, so the pieces
// of a crowded cell are sorted again by a grid around them alone, and so on.
#include "bvh/stages.h"
#include "compute/sort.h"

namespace twinlight {
namespace {

constexpr u32 kCrowd = 64;
constexpr u32 kMostRefinements = 8;

// Between two codes of one grid. Finer grids give lower values.
TL_INLINE u16 gap_between(u64 a, u64 b, u32 refinement) {
  const u64 differing = a ^ b;
  if (differing == 0) return 0;
  const u32 bit = differing >> 32 ? 32 + highest_bit(u32(differing >> 32)) : highest_bit(u32(differing));
  return u16(1 + bit + 64 * (kMostRefinements - refinement));
}

// Fills in the gaps that are 0, or at first all. Returns whether a crowd is left, and whether any gap opened.
struct Verdict {
  u32 is_crowded, has_divided;
};
Verdict measure_gaps(Device& device, const u64* codes, PieceOrder& order, u32 refinement) {
  const auto count = u32(order.pieces.size());
  u16* gaps = order.gaps.data();
  Buffer<Verdict> verdicts(device, 1);
  verdicts.fill_bytes(0);
  Verdict* verdict = verdicts.data();
  device.for_each(count - 1, [=] TL_HOST_DEVICE(u32 i) {
    if (refinement > 0 && gaps[i] > 0) return;
    gaps[i] = gap_between(codes[i], codes[i + 1], refinement);
    if (refinement > 0 && gaps[i] > 0) atomic_max(verdict->has_divided, 1u);
    if (gaps[i] == 0 && i + kCrowd < count && codes[i] == codes[i + kCrowd])
      atomic_max(verdict->is_crowded, 1u);
  });
  return device.read(verdict);
}

// A box that threads can grow together, as maxima of integers. All bytes 0 is empty.
struct SharedBox {
  u32 negated_low[3], high[3];

  TL_INLINE void add(Vec3 point) {
    for (int axis = 0; axis < 3; ++axis) {
      raise(negated_low[axis], -component(point, axis));
      raise(high[axis], component(point, axis));
    }
  }
  TL_INLINE Box box() const { return {-point_of(negated_low), point_of(high)}; }

 private:
  static TL_INLINE void raise(u32& target, float x) {
    const u32 ordered = bits_of(x) >> 31 ? ~bits_of(x) : bits_of(x) | 0x80000000;
    if (ordered > atomic_load(target)) atomic_max(target, ordered);
  }
  static TL_INLINE Vec3 point_of(const u32 (&ordered)[3]) {
    const auto at = [&](int i) {
      return float_from(ordered[i] >> 31 ? ordered[i] ^ 0x80000000 : ~ordered[i]);
    };
    return {at(0), at(1), at(2)};
  }
};

// Sorts by the number of the cell, and then by as much of the finer code as there is room for.
Buffer<u64> sort_within_cells(Device& device, const Piece* pieces, PieceOrder& order) {
  const auto count = u32(order.pieces.size());
  const u16* gaps = order.gaps.data();
  const u32* sorted = order.pieces.data();
  Workspace work(device);
  u32* cells = work.array<u32>(count);
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) { cells[i] = i + 1 < count && gaps[i] > 0; });
  exclusive_sum(device, cells, count);

  Buffer<SharedBox> cell_boxes(device, device.read(cells + count - 1) + 1);
  cell_boxes.fill_bytes(0);
  SharedBox* boxes = cell_boxes.data();
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) { boxes[cells[i]].add(pieces[sorted[i]].box.center()); });

  const int fine_bits = MortonGrid::kCodeBits - int(std::bit_width(cell_boxes.size()));
  Buffer<u64> codes(device, count);
  u64* keys = codes.data();
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) {
    const u64 fine = MortonGrid(boxes[cells[i]].box()).code(pieces[sorted[i]].box.center());
    keys[i] = u64(cells[i]) << fine_bits | fine >> (MortonGrid::kCodeBits - fine_bits);
  });
  sort_pairs(device, codes, order.pieces, MortonGrid::kCodeBits);
  return codes;
}

}  // namespace

PieceOrder sort_pieces(Device& device, const Buffer<Piece>& input, MortonGrid grid) {
  const auto count = u32(input.size());
  const Piece* pieces = input.data();
  Buffer<u64> codes(device, count);
  PieceOrder order = {{device, count}, {device, count}, false};
  u64* keys = codes.data();
  u32* values = order.pieces.data();
  device.for_each(count, [=] TL_HOST_DEVICE(u32 i) {
    keys[i] = grid.code(pieces[i].box.center());
    values[i] = i;
  });
  sort_pairs(device, codes, order.pieces, MortonGrid::kCodeBits);
  order.is_crowded = measure_gaps(device, codes.data(), order, 0).is_crowded;
  return order;
}

void refine(Device& device, const Piece* pieces, PieceOrder& order) {
  for (u32 refinement = 1; refinement <= kMostRefinements; ++refinement) {
    const Buffer<u64> codes = sort_within_cells(device, pieces, order);
    const Verdict verdict = measure_gaps(device, codes.data(), order, refinement);
    if (!verdict.is_crowded || !verdict.has_divided) return;
  }
}

}  // namespace twinlight
