#include "compute/sort.h"

#include <array>
#include <numeric>

namespace twinlight {
namespace {

// Equal shares of an array, one for each thread unless they would be too short to repay a task.
class Shares {
 public:
  Shares(Device& device, u32 items)
      : device_(device), items_(items), count_(clamp_to(items / 16384, 1u, u32(device.processor_count()))) {}

  u32 count() const { return count_; }

  template <class Work>
  void for_each(Work work) const {
    device_.for_each_range(count_, 1, [&](u32 first, u32 end) {
      for (u32 share = first; share < end; ++share) work(share, start(share), start(share + 1));
    });
  }

 private:
  u32 start(u32 share) const { return u32(u64(items_) * share / count_); }

  Device& device_;
  u32 items_, count_;
};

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

// By radix, lowest digit first. TBB's own sort compares, which is several times slower, and is not stable.
void sort_pairs(Device& device, Buffer<u64>& keys, Buffer<u32>& values, int bits) {
  constexpr int kDigitBits = 10;
  constexpr u32 kDigits = 1 << kDigitBits;
  const Shares shares(device, u32(keys.size()));
  Buffer<u64> sorted_keys(device, keys.size());
  Buffer<u32> sorted_values(device, values.size());
  std::vector<std::array<u32, kDigits>> places(shares.count());

  for (int shift = 0; shift < bits; shift += kDigitBits) {
    const u64* key = keys.data();
    shares.for_each([&](u32 share, u32 first, u32 end) {
      std::array<u32, kDigits> counts = {};
      for (u32 i = first; i < end; ++i) ++counts[key[i] >> shift & (kDigits - 1)];
      places[share] = counts;
    });
    u32 next = 0;
    for (u32 digit = 0; digit < kDigits; ++digit)
      for (auto& of_share : places) next += std::exchange(of_share[digit], next);
    shares.for_each([&](u32 share, u32 first, u32 end) {
      std::array<u32, kDigits> place = places[share];
      for (u32 i = first; i < end; ++i) {
        const u32 to = place[key[i] >> shift & (kDigits - 1)]++;
        sorted_keys.data()[to] = key[i];
        sorted_values.data()[to] = values.data()[i];
      }
    });
    std::swap(keys, sorted_keys);
    std::swap(values, sorted_values);
  }
}

}  // namespace twinlight
