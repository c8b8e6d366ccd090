// The memory behind a ColorGrid.
#pragma once

#include "compute/buffer.h"
#include "compute/grid.h"

#ifdef __CUDACC__
#include "compute/cuda/texture_object.cuh"
#endif

namespace twinlight {

class GridBuffer {
 public:
  GridBuffer() = default;
  /// The entries start as zero.
  GridBuffer(Device& device, int width, int height) {
    grid_.pitch = round_up(width, int(kRowAlignment / sizeof(Vec4)));
    memory_ = Buffer<u8>(device, sizeof(Vec4) * grid_.pitch * height + kAlignment);
    memory_.fill_bytes(0);
    grid_.entries = reinterpret_cast<Aligned<Vec4>*>(memory_.data() +
                                                     -reinterpret_cast<size_t>(memory_.data()) % kAlignment);
#ifdef __CUDACC__
    cudaResourceDesc resource = {.resType = cudaResourceTypePitch2D};
    resource.res.pitch2D = {grid_.entries, cudaCreateChannelDesc<float4>(), size_t(width), size_t(height),
                            sizeof(Vec4) * grid_.pitch};
    texture_ = TextureObject(resource, {.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp},
                                        .filterMode = cudaFilterModeLinear});
    grid_.texture = texture_.handle();
#endif
  }

  ColorGrid grid() const { return grid_; }

 private:
  static constexpr size_t kAlignment = 512, kRowAlignment = 32;  // what textures ask for

  Buffer<u8> memory_;
  ColorGrid grid_;
#ifdef __CUDACC__
  TextureObject texture_;
#endif
};

}  // namespace twinlight
