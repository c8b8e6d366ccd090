#include "compute/sort.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "compute/cuda/run_cub.cuh"

namespace twinlight {

void exclusive_sum(Device& device, u32* values, u32 count) {
  run_cub(device, [&](void* work, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(work, bytes, values, values, count, device.stream());
  });
}

void sort_pairs(Device& device, Buffer<u64>& keys, Buffer<u32>& values, int bits) {
  Buffer<u64> other_keys(device, keys.size());
  Buffer<u32> other_values(device, values.size());
  cub::DoubleBuffer<u64> both_keys(keys.data(), other_keys.data());
  cub::DoubleBuffer<u32> both_values(values.data(), other_values.data());
  run_cub(device, [&](void* work, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(work, bytes, both_keys, both_values, u32(keys.size()), 0, bits,
                                           device.stream());
  });
  if (both_keys.selector) keys = std::move(other_keys);
  if (both_values.selector) values = std::move(other_values);
}

}  // namespace twinlight
