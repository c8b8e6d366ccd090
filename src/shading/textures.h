// A scene's textures on a device, with their mip levels.
#pragma once

#include "compute/buffer.h"
#include "shading/texture.h"

namespace twinlight {

/// One of the scene's textures. One that is read both as sRGB and as data becomes two on a device.
using TextureUse = std::pair<u32, TexelUse>;

/// Lists them in the order of their first use, and gives the slots their numbers in that list.
std::vector<TextureUse> renumber_textures(std::span<Material> materials);

class Textures {
 public:
  Textures() = default;
  Textures(Device& device, const Scene& scene, std::span<const TextureUse> uses);

  const std::vector<TextureLayout>& layouts() const { return layouts_; }
  TextureView view() const { return {device_layouts_.data(), texels_.data(), srgb_to_linear_.data()}; }

 private:
  std::vector<TextureLayout> layouts_;
  Buffer<TextureLayout> device_layouts_;
  Buffer<u32> texels_;
  Buffer<float> srgb_to_linear_;
};

}  // namespace twinlight
