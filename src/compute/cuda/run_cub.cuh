// Working memory for CUB's algorithms.
#pragma once

#include "compute/buffer.h"

namespace twinlight {

/// CUB's first call only asks how much memory the second needs.
template <class Call>
void run_cub(Device& device, Call call) {
  size_t bytes = 0;
  check(call(nullptr, bytes));
  const Buffer<u8> work(device, bytes + 1);  // a null pointer would ask again
  check(call(work.data(), bytes));
}

}  // namespace twinlight
