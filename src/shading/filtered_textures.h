// The fastest anisotropic sampler that a device has. A GPU's texture units give anisotropy almost for free,
// and agree with the software sampler closely but not to the bit.
#pragma once

#ifdef __CUDACC__
#include "shading/cuda/hardware_textures.cuh"
#else
#include "shading/textures.h"

namespace twinlight {

class FilteredTextures {
 public:
  using Sampler = SoftwareSampler;

  FilteredTextures(Device& /*device*/, const Textures& textures) : sampler_{textures.view()} {}
  Sampler sampler() const { return sampler_; }

 private:
  Sampler sampler_;
};

}  // namespace twinlight
#endif
