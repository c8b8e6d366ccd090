#include "shading/textures.h"

#include <map>

#include "core/error.h"

namespace twinlight {
namespace {

// A box filter, in linear light. Where a side is odd, a texel of the smaller level covers parts of three.
struct Shrink {
  TextureView textures;
  const u32* from;
  u32* to;
  int from_width, from_height, width, height;
  bool is_srgb;

  static TL_INLINE float weight(int tap, int at, int size, int from_size) {
    return float(tap == 0 ? size - at : tap == 1 ? size : at + 1) / float(from_size);
  }

  TL_INLINE Vec4 along_row(int x, int row) const {
    const auto texel = [&](int tap) {
      const u32 packed = from[row * from_width + 2 * x + tap];
      return Vec4(textures.color_of(packed, is_srgb), float(packed >> 24));
    };
    if (from_width == 1) return texel(0);
    if (from_width % 2 == 0) return (texel(0) + texel(1)) * 0.5f;
    return texel(0) * weight(0, x, width, from_width) + texel(1) * weight(1, x, width, from_width) +
           texel(2) * weight(2, x, width, from_width);
  }

  TL_INLINE void operator()(int x, int y, int /*layer*/) const {
    const int rows = from_height == 1 ? 1 : 2 + from_height % 2;
    Vec4 mean(0);
    for (int tap = 0; tap < rows; ++tap)
      mean += along_row(x, 2 * y + tap) * (rows == 3   ? weight(tap, y, height, from_height)
                                           : rows == 2 ? 0.5f
                                                       : 1);
    mean *= 1.0f / 255;
    const auto byte = [&](float value) { return is_srgb ? to_srgb_byte(value) : to_byte(value); };
    to[y * width + x] = pack_rgba8(byte(mean.x), byte(mean.y), byte(mean.z), to_byte(mean.w));
  }
};

TextureLayout lay_out(const Image& image, bool is_srgb, u64& texel_count) {
  TextureLayout layout = {image.width, image.height, int(highest_bit(max_of(image.width, image.height)))};
  layout.is_srgb = is_srgb;
  for (int level = 0; level <= layout.last_level; ++level) {
    layout.first_texel[level] = u32(texel_count);
    texel_count += u64(layout.width_at(level)) * layout.height_at(level);
  }
  if (texel_count > kNone) throw DeviceError("the textures need more than the limit of 16 GB");
  return layout;
}

}  // namespace

Textures::Textures(Device& device, const Scene& scene, std::vector<Material>& materials) {
  using Use = std::pair<u32, bool>;  // a texture or an image, and whether it is read as sRGB
  std::map<Use, u32> numbers;
  std::map<Use, TextureLayout> stored;
  u64 texel_count = 0;
  for (Material& material : materials)
    for_each_slot(material, [&](TextureSlot& slot, bool is_srgb) {
      if (slot.texture == kNone) return;
      const Texture& texture = scene.textures[slot.texture];
      const auto [number, is_new] = numbers.try_emplace({slot.texture, is_srgb}, u32(layouts_.size()));
      slot.texture = number->second;
      if (!is_new) return;
      const Use image = {texture.image, is_srgb};
      if (!stored.contains(image)) stored[image] = lay_out(scene.images[texture.image], is_srgb, texel_count);
      TextureLayout& layout = layouts_.emplace_back(stored[image]);
      layout.wrap_u = texture.wrap_u, layout.wrap_v = texture.wrap_v, layout.nearest = texture.nearest;
    });
  if (layouts_.empty()) return;

  std::vector<float> decoded(256);
  for (int byte = 0; byte < 256; ++byte) decoded[byte] = 255 * srgb_to_linear(float(byte) / 255);
  srgb_to_linear_ = Buffer<float>(device, decoded);
  device_layouts_ = Buffer<TextureLayout>(device, layouts_);
  texels_ = Buffer<u32>(device, texel_count);

  for (const auto& [use, layout] : stored) {
    const std::vector<u32>& image = scene.images[use.first].texels;
    device.copy(texels_.data() + layout.first_texel[0], image.data(), image.size());
    for (int level = 1; level <= layout.last_level; ++level) {
      const Shrink shrink = {view(),
                             texels_.data() + layout.first_texel[level - 1],
                             texels_.data() + layout.first_texel[level],
                             layout.width_at(level - 1),
                             layout.height_at(level - 1),
                             layout.width_at(level),
                             layout.height_at(level),
                             layout.is_srgb};
      device.for_each_pixel(shrink.width, shrink.height, 1, shrink);
    }
  }
}

}  // namespace twinlight
