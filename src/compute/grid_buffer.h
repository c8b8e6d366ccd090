// The memory behind a Grid.
#pragma once

#include "compute/buffer.h"
#include "compute/grid.h"

#ifdef __CUDACC__
#include "compute/cuda/texture_object.cuh"
#endif

namespace twinlight {

template <class T>
class GridBuffer {
 public:
  GridBuffer() = default;
  /// The entries start as zero.
  GridBuffer(Device& device, int width, int height) {
    grid_.pitch = round_up(width, int(kRowAlignment / sizeof(T)));
    memory_ = Buffer<u8>(device, sizeof(T) * grid_.pitch * height + kAlignment);
    memory_.fill_bytes(0);
    grid_.entries =
        reinterpret_cast<T*>(memory_.data() + -reinterpret_cast<size_t>(memory_.data()) % kAlignment);
#ifdef __CUDACC__
    cudaResourceDesc resource = {.resType = cudaResourceTypePitch2D};
    resource.res.pitch2D = {grid_.entries,
                            cudaCreateChannelDesc<std::conditional_t<T::length() == 2, float2, float4>>(),
                            size_t(width), size_t(height), sizeof(T) * grid_.pitch};
    texture_ = TextureObject(resource, {.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp},
                                        .filterMode = cudaFilterModeLinear});
    grid_.texture = texture_.handle();
#endif
  }

  Grid<T> grid() const { return grid_; }

 private:
  static constexpr size_t kAlignment = 512, kRowAlignment = 32;  // what textures ask for

  Buffer<u8> memory_;
  Grid<T> grid_;
#ifdef __CUDACC__
  TextureObject texture_;
#endif
};

}  // namespace twinlight
