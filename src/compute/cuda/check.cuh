// Turns CUDA's error codes into exceptions, and gives its handles owners.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <string>

#include "compute/device_info.h"
#include "core/error.h"

namespace twinlight {

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report this error again
  if (error == cudaErrorMemoryAllocation)
    throw DeviceError("the GPU is out of memory; try a smaller --size, or --device cpu");
  if (error == cudaErrorInitializationError) throw DeviceError(kCudaAfterFork);
  throw DeviceError(std::string("CUDA failed: ") + cudaGetErrorString(error));
}

/// A destructor cannot throw. Releasing fails only in a broken context, which every later call reports.
template <auto destroy>
struct Destroyer {
  void operator()(auto* handle) const { destroy(handle); }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<destroy>>;

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;

inline Stream make_stream(int priority = 0) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return Stream(stream);
}

inline Event make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return Event(event);
}

}  // namespace twinlight
