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

  static TL_INLINE int taps(int from_size) { return from_size == 1 ? 1 : 2 + from_size % 2; }
  static TL_INLINE float weight(int tap, int at, int size, int from_size) {
    if (taps(from_size) < 3) return 1 / float(taps(from_size));
    return float(tap == 0 ? size - at : tap == 1 ? size : at + 1) / float(from_size);
  }

  TL_INLINE Vec4 decoded(u32 texel) const { return {textures.color_of(texel, is_srgb), float(texel >> 24)}; }

  TL_INLINE u32 encoded(Vec4 mean) const {
    mean *= 1.0f / 255;
    const auto byte = [&](float value) { return is_srgb ? to_srgb_byte(value) : to_byte(value); };
    return pack_rgba8(byte(mean.x), byte(mean.y), byte(mean.z), to_byte(mean.w));
  }

  // The usual case. Data needs no decoding, so two of its channels are averaged with each addition.
  TL_INLINE u32 mean_of_four(u32 a, u32 b, u32 c, u32 d) const {
    if (is_srgb) return encoded((decoded(a) + decoded(b) + decoded(c) + decoded(d)) * 0.25f);
    const auto mean = [&](int shift) {
      constexpr u32 kPair = 0x00ff00ff;
      const u32 sum =
          (a >> shift & kPair) + (b >> shift & kPair) + (c >> shift & kPair) + (d >> shift & kPair);
      return ((sum + 0x00010001 + (sum >> 2 & 0x00010001)) >> 2 & kPair) << shift;  // ties go to even
    };
    return mean(0) | mean(8);
  }

  TL_INLINE void operator()(int x, int y, int /*layer*/) const {
    const u32* corner = from + (2 * y * from_width + 2 * x);
    if ((from_width | from_height) % 2 == 0) {
      to[y * width + x] = mean_of_four(corner[0], corner[1], corner[from_width], corner[from_width + 1]);
      return;
    }
    Vec4 mean(0);
    for (int row = 0; row < taps(from_height); ++row)
      for (int column = 0; column < taps(from_width); ++column)
        mean += decoded(corner[row * from_width + column]) *
                (weight(row, y, height, from_height) * weight(column, x, width, from_width));
    to[y * width + x] = encoded(mean);
  }
};

// Samplers return only red, green and blue, so alpha is copied there.
struct AlphaToGrey {
  u32* texels;

  TL_INLINE void operator()(u32 i) const { texels[i] = (texels[i] >> 24) * 0x01010101; }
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

std::vector<TextureUse> renumber_textures(std::span<Material> materials) {
  std::vector<TextureUse> uses;
  std::map<TextureUse, u32> numbers;
  for (Material& material : materials)
    for_each_slot(material, [&](TextureSlot& slot, TexelUse use) {
      if (slot.texture == kNone) return;
      const auto [number, is_new] = numbers.try_emplace({slot.texture, use}, u32(uses.size()));
      if (is_new) uses.push_back(number->first);
      slot.texture = number->second;
    });
  return uses;
}

Textures::Textures(Device& device, const Scene& scene, std::span<const TextureUse> uses) {
  std::map<std::pair<u32, TexelUse>, TextureLayout> stored;  // by image
  u64 texel_count = 0;
  for (const auto& [number, use] : uses) {
    const Texture& texture = scene.textures[number];
    const auto [image, is_new] = stored.try_emplace({texture.image, use});
    if (is_new) image->second = lay_out(*scene.images[texture.image], use == TexelUse::srgb, texel_count);
    TextureLayout& layout = layouts_.emplace_back(image->second);
    layout.wrap_u = texture.wrap_u;
    layout.wrap_v = texture.wrap_v;
    layout.nearest = texture.nearest;
  }
  if (layouts_.empty()) return;

  std::vector<float> decoded(256);
  for (int byte = 0; byte < 256; ++byte) decoded[byte] = 255 * srgb_to_linear(float(byte) / 255);
  srgb_to_linear_ = Buffer<float>(device, decoded);
  device_layouts_ = Buffer<TextureLayout>(device, layouts_);
  texels_ = Buffer<u32>(device, texel_count);

  for (const auto& [use, layout] : stored) {
    const std::vector<u32>& image = scene.images[use.first]->texels;
    device.copy(texels_.data() + layout.first_texel[0], image.data(), image.size());
    if (use.second == TexelUse::alpha)
      device.for_each(u32(image.size()), AlphaToGrey{texels_.data() + layout.first_texel[0]});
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
