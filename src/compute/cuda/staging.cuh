// Large copies between ordinary host memory and a GPU. The driver would pass them through pinned memory on
// one core, at a fraction of the bus's speed. This does it on all cores, into one half while the other
// travels.
#pragma once

#include "compute/cuda/check.cuh"
#include "compute/parallel_copy.h"
#include "core/math.h"

namespace twinlight {

class Staging {
 public:
  static constexpr size_t kWorthwhileBytes = size_t(1) << 19;

  Staging() {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, 2 * kHalfBytes));
    memory_.reset(memory);
  }

  void upload(u8* to, const u8* from, size_t bytes, cudaStream_t stream) {
    for (size_t done = 0; done < bytes; done += kHalfBytes, next_ ^= 1) {
      const size_t count = min_of(bytes - done, kHalfBytes);
      parallel_copy(when_arrived(next_), from + done, count);
      send(next_, to + done, half(next_), count, stream);
    }
  }

  void download(u8* to, const u8* from, size_t bytes, cudaStream_t stream) {
    const auto fetch = [&](int which, size_t start) {
      if (start < bytes) send(which, half(which), from + start, min_of(bytes - start, kHalfBytes), stream);
    };
    fetch(next_, 0);
    for (size_t done = 0; done < bytes; done += kHalfBytes, next_ ^= 1) {
      fetch(next_ ^ 1, done + kHalfBytes);
      parallel_copy(to + done, when_arrived(next_), min_of(bytes - done, kHalfBytes));
    }
  }

 private:
  static constexpr size_t kHalfBytes = size_t(4) << 20;

  u8* half(int which) const { return static_cast<u8*>(memory_.get()) + which * kHalfBytes; }

  void send(int which, void* to, const void* from, size_t bytes, cudaStream_t stream) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    check(cudaEventRecord(arrived_[which].get(), stream));
  }

  u8* when_arrived(int which) const {
    check(cudaEventSynchronize(arrived_[which].get()));
    return half(which);
  }

  Owned<void*, cudaFreeHost> memory_;
  Event arrived_[2] = {make_event(cudaEventDisableTiming), make_event(cudaEventDisableTiming)};
  int next_ = 0;
};

}  // namespace twinlight
