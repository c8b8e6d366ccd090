// Sorting and prefix sums on a device.
#pragma once

#include "compute/buffer.h"

namespace twinlight {

/// Replaces each value by the sum of those before it.
void exclusive_sum(Device& device, u32* values, u32 count);

/// A stable sort of both buffers by the keys, which are below 2^bits. Their data() may change.
void sort_pairs(Device& device, Buffer<u64>& keys, Buffer<u32>& values, int bits);

}  // namespace twinlight
