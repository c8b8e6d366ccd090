#include "compute/sort.h"

#include <array>
#include <numeric>

namespace twinlight {
namespace {

// Equal shares of an array, one for each thread unless they would be too short to repay a task.
class Shares {
 public:
  Shares(Device& device, u32 items)
      : device_(device),
        items_(items),
        count_(items < 2 * kLeast ? 1 : min_of(items / kLeast, u32(device.processor_count()))) {}

  u32 count() const { return count_; }

  template <class Work>
  void for_each(Work work) const {
    if (count_ == 1) return work(0, 0, items_);
    device_.for_each_range(count_, 1, [&](u32 first, u32 end) {
      for (u32 share = first; share < end; ++share) work(share, start(share), start(share + 1));
    });
  }

 private:
  static constexpr u32 kLeast = 16384;

  u32 start(u32 share) const { return u32(u64(items_) * share / count_); }

  Device& device_;
  u32 items_, count_;
};

struct Pairs {
  u64* keys;
  u32* values;

  Pairs from(u32 first) const { return {keys + first, values + first}; }
};

// The result may be in the same place.
void sort_by_insertion(Pairs pile, Pairs result, u32 count) {
  for (u32 i = 0; i < count; ++i) {
    const u64 key = pile.keys[i];
    const u32 value = pile.values[i];
    u32 to = i;
    for (; to > 0 && result.keys[to - 1] > key; --to) {
      result.keys[to] = result.keys[to - 1];
      result.values[to] = result.values[to - 1];
    }
    result.keys[to] = key;
    result.values[to] = value;
  }
}

constexpr int kDigitBits = 10;
constexpr u32 kSmallPile = 24;
using Places = std::array<u32, 1 << kDigitBits>;

// Leaves the result in the pile's place, or in the spare one.
void sort_pile(Device& device, Pairs pile, Pairs spare, u32 count, bool into_spare) {
  const Pairs result = into_spare ? spare : pile;
  if (count <= kSmallPile) return sort_by_insertion(pile, result, count);
  u64 differing = 0;
  for (u32 i = 0; i < count; ++i) differing |= pile.keys[i] ^ pile.keys[0];
  if (differing == 0) return sort_by_insertion(pile, result, count);
  const int bits = min_of(int(std::bit_width(count)), kDigitBits);
  const int shift = max_of(int(std::bit_width(differing)) - bits, 0);
  const u32 digits = 1 << bits;

  const Shares shares(device, count);
  Places only;
  std::vector<Places> several(shares.count() > 1 ? shares.count() : 0);
  const std::span<Places> places = several.empty() ? std::span(&only, 1) : several;
  shares.for_each([&](u32 share, u32 first, u32 end) {
    std::fill_n(places[share].begin(), digits, 0);
    for (u32 i = first; i < end; ++i) ++places[share][pile.keys[i] >> shift & (digits - 1)];
  });
  for (u32 digit = 0, next = 0; digit < digits; ++digit)
    for (Places& of_share : places) next += std::exchange(of_share[digit], next);
  shares.for_each([=](u32 share, u32 first, u32 end) {
    for (u32 i = first; i < end; ++i) {
      const u32 to = places[share][pile.keys[i] >> shift & (digits - 1)]++;
      spare.keys[to] = pile.keys[i];
      spare.values[to] = pile.values[i];
    }
  });

  // Small piles that lie side by side are sorted as one.
  const Places& ends = places.back();
  const auto sort_digits = [&](u32 first_digit, u32 end_digit) {
    u32 done = first_digit > 0 ? ends[first_digit - 1] : 0;
    for (u32 digit = first_digit, start = done; digit < end_digit; start = ends[digit++]) {
      if (ends[digit] - start <= kSmallPile) continue;
      sort_by_insertion(spare.from(done), result.from(done), start - done);
      sort_pile(device, spare.from(start), pile.from(start), ends[digit] - start, !into_spare);
      done = ends[digit];
    }
    sort_by_insertion(spare.from(done), result.from(done), ends[end_digit - 1] - done);
  };
  shares.count() > 1 ? device.for_each_range(digits, 1, sort_digits) : sort_digits(0, digits);
}

}  // namespace

void exclusive_sum(Device& device, u32* values, u32 count) {
  const Shares shares(device, count);
  std::vector<u32> before(shares.count());
  shares.for_each(
      [&](u32 share, u32 first, u32 end) { before[share] = std::reduce(values + first, values + end); });
  std::exclusive_scan(before.begin(), before.end(), before.begin(), 0u);
  shares.for_each([&](u32 share, u32 first, u32 end) {
    std::exclusive_scan(values + first, values + end, values + first, before[share]);
  });
}

// By radix, from the highest digit in which keys differ: piles soon fit a cache, and their low digits are
// never needed. TBB's own sort compares, which is several times slower, and is not stable.
void sort_pairs(Device& device, Buffer<u64>& keys, Buffer<u32>& values, int /*bits*/) {
  const Buffer<u64> spare_keys(device, keys.size());
  const Buffer<u32> spare_values(device, values.size());
  sort_pile(device, {keys.data(), values.data()}, {spare_keys.data(), spare_values.data()}, u32(keys.size()),
            false);
}

}  // namespace twinlight
