// A second copy of the textures, in the layout that a GPU's texture units read.
#pragma once

#include "compute/cuda/texture_object.cuh"
#include "shading/textures.h"

namespace twinlight {

struct HardwareSampler {
  const cudaTextureObject_t* objects;

  TL_INLINE Vec3 sample([[maybe_unused]] u32 texture, [[maybe_unused]] const Footprint& f) const {
    float4 color = {};
#ifdef __CUDA_ARCH__
    color =
        tex2DGrad<float4>(objects[texture], f.at.x, f.at.y, {f.per_x.x, f.per_x.y}, {f.per_y.x, f.per_y.y});
#endif
    return {color.x, color.y, color.z};
  }
};

class FilteredTextures {
 public:
  using Sampler = HardwareSampler;

  FilteredTextures(Device& device, const Textures& textures);
  Sampler sampler() const { return {handles_.data()}; }

 private:
  std::vector<Owned<cudaMipmappedArray_t, cudaFreeMipmappedArray>> arrays_;
  std::vector<TextureObject> objects_;
  Buffer<cudaTextureObject_t> handles_;
};

}  // namespace twinlight
