// A scene's textures on a device, with their mip levels.
#pragma once

#include "compute/buffer.h"
#include "shading/texture.h"

namespace twinlight {

class Textures {
 public:
  /// Renumbers the slots of `materials`: a texture that is read both as sRGB and as data becomes two.
  Textures(Device& device, const Scene& scene, std::vector<Material>& materials);

  const std::vector<TextureLayout>& layouts() const { return layouts_; }
  TextureView view() const { return {device_layouts_.data(), texels_.data(), srgb_to_linear_.data()}; }

 private:
  std::vector<TextureLayout> layouts_;
  Buffer<TextureLayout> device_layouts_;
  Buffer<u32> texels_;
  Buffer<float> srgb_to_linear_;
};

}  // namespace twinlight
