#include <algorithm>
#include <numeric>
#include <random>

#include "compute/atomic.h"
#include "compute/reduce.h"
#include "compute/sort.h"
#include "core/error.h"
#include "kernels/test_device.h"

namespace twinlight::test {

std::vector<u32> visits_per_pixel(Device& device, int width, int height, int layers) {
  Buffer<u32> visits(device, size_t(width) * height * layers);
  visits.fill_bytes(0);
  u32* counts = visits.data();
  device.for_each_pixel(width, height, layers, [=] TL_HOST_DEVICE(int x, int y, int layer) {
    atomic_add(counts[(layer * height + y) * width + x], 1);
  });
  return visits.download();
}

u64 sum_of_indices(Device& device, u32 count) {
  return reduce(
      device, count, u64(0), [] TL_HOST_DEVICE(u32 i) { return u64(i); },
      [] TL_HOST_DEVICE(u64 a, u64 b) { return a + b; });
}

TEST_CASE("every pixel is visited once") {
  Device device = make_device();
  CHECK(visits_per_pixel(device, 37, 21, 3) == std::vector<u32>(size_t(37) * 21 * 3, 1));
}

TEST_CASE("a reduction has its closed form") {
  Device device = make_device();
  for (const u64 count : {0, 1, 100001}) CHECK(sum_of_indices(device, count) == count * (count - 1) / 2);
}

TEST_CASE("prefix sums and sorting agree with the standard library") {
  Device device = make_device();
  std::mt19937_64 random(1);
  for (const u32 count : {1, 1000, 70001}) {
    std::vector<u64> keys(count);
    std::vector<u32> order(count), sums(count);
    for (u64& key : keys) key = random() % 5000 << 20;
    std::iota(order.begin(), order.end(), 0);
    std::exclusive_scan(order.begin(), order.end(), sums.begin(), 0u);

    const Buffer<u32> scanned(device, order);
    exclusive_sum(device, scanned.data(), count);
    CHECK(scanned.download() == sums);

    Buffer<u64> sorted_keys(device, keys);
    Buffer<u32> sorted_order(device, order);
    sort_pairs(device, sorted_keys, sorted_order, 33);
    std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return keys[a] < keys[b]; });
    CHECK(sorted_order.download() == order);
  }
}

TEST_CASE("large arrays arrive whole, and come back so") {
  Device device = make_device();
  std::vector<u32> values(3'333'333);
  std::iota(values.begin(), values.end(), 7);
  const Buffer<u32> first(device, values), second(device, std::span(values).subspan(1));
  CHECK(first.download() == values);
  CHECK(std::ranges::equal(second.download(), std::span(values).subspan(1)));
}

TEST_CASE("running out of memory is an error, after which the device still works") {
  Device device = make_device();
  CHECK_THROWS_AS(Buffer<u8>(device, size_t(1) << 50), DeviceError);
  CHECK(sum_of_indices(device, 4) == 6);
}

}  // namespace twinlight::test
