// The device of the backend that this program was built for.
#pragma once

#include <doctest/doctest.h>

#include <cstdio>
#include <cstdlib>

#include "compute/buffer.h"
#include "compute/device_info.h"

namespace twinlight::test {

/// Where the backend needs a GPU and there is none, the program ends with the code that CTest calls skipped.
inline Device make_device(int threads = 0) {
  if (Device::kIsGpu && !query_gpus()[0].problem.empty()) {
    std::printf("skipped: %s\n", query_gpus()[0].problem.c_str());
    std::exit(77);
  }
  return {0, threads};
}

}  // namespace twinlight::test
