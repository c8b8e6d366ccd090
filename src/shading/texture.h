// Reading textures in software.
#pragma once

#include "core/color.h"
#include "scene/scene.h"

namespace twinlight {

inline constexpr int kMaxLevels = 15;
inline constexpr int kMaxAnisotropy = 16;

struct alignas(16) TextureLayout {
  int width, height, last_level;
  Wrap wrap_u, wrap_v;
  bool nearest, is_srgb;
  u32 first_texel[kMaxLevels];  // of each level, whose rows follow one another

  TL_INLINE int width_at(int level) const { return max_of(width >> level, 1); }
  TL_INLINE int height_at(int level) const { return max_of(height >> level, 1); }
};

/// A place, and how it changes from one pixel to the next: in a texture, or on a triangle.
struct Footprint {
  Vec2 at, per_x, per_y;
};

/// The two texels around a coordinate, and the weight of the second.
struct Taps {
  int first, second;
  float weight;

  TL_INLINE Taps(float coordinate, int size, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= floorf(coordinate);
    if (wrap == Wrap::mirror) coordinate = fabsf(coordinate - 2 * rintf(coordinate * 0.5f));
    // Saturating also turns NaN into a valid place.
    const float position = fused(saturate(coordinate), float(size), 0.5f);
    second = int(position), first = second - 1;
    weight = position - float(second);
    if (first < 0) first = wrap == Wrap::repeat ? size - 1 : 0;
    if (second == size) second = wrap == Wrap::repeat ? 0 : size - 1;
  }
};

struct TextureView {
  const TextureLayout* layouts;
  const u32* texels;
  const float* srgb_to_linear;  // for each byte

  TL_INLINE Vec4 decode(u32 texel, bool is_srgb) const {
    const auto byte = [&](int channel) { return texel >> 8 * channel & 255; };
    if (!is_srgb) return Vec4(float(byte(0)), float(byte(1)), float(byte(2)), float(byte(3))) * (1.0f / 255);
    return {srgb_to_linear[byte(0)], srgb_to_linear[byte(1)], srgb_to_linear[byte(2)],
            float(byte(3)) * (1.0f / 255)};
  }

  /// Bilinear over `value_of(texel)`. Four equal texels give exactly their value.
  template <class ValueOf>
  TL_INLINE auto bilinear(const TextureLayout& layout, int level, Vec2 uv, ValueOf value_of) const {
    const int width = layout.width_at(level);
    Taps x(uv.x, width, layout.wrap_u), y(uv.y, layout.height_at(level), layout.wrap_v);
    if (layout.nearest && level == 0) x.weight = float(x.weight >= 0.5f), y.weight = float(y.weight >= 0.5f);
    const u32* image = texels + layout.first_texel[level];
    const auto along = [&](int row) {
      return lerp(value_of(image[row * width + x.first]), value_of(image[row * width + x.second]), x.weight);
    };
    return lerp(along(y.first), along(y.second), y.weight);
  }

  /// At full resolution, so that a cut-out is the same at any distance, in any mode and on any device.
  TL_INLINE float alpha(u32 texture, Vec2 uv) const {
    return bilinear(layouts[texture], 0, uv, [](u32 texel) { return float(texel >> 24); }) / 255;
  }

  TL_INLINE Vec4 trilinear(const TextureLayout& layout, Vec2 uv, float level) const {
    level = clamp_to(level, 0.0f, float(layout.last_level));
    const int finer = int(level);
    const auto color_of = [&](u32 texel) { return decode(texel, layout.is_srgb); };
    const Vec4 color = bilinear(layout, finer, uv, color_of);
    return level > float(finer) ? lerp(color, bilinear(layout, finer + 1, uv, color_of), level - float(finer))
                                : color;
  }
};

/// Within 0.01, which is plenty for choosing a mip level.
TL_INLINE float rough_log2(float x) {
  const float fraction = float_from((bits_of(x) & 0x7fffff) | 0x3f800000) - 1;
  return float(int(bits_of(x) >> 23) - 127) + fraction * fused(-0.346f, fraction, 1.346f);
}

/// A sampler has `Vec4 sample(texture, Footprint)`. This one takes up to kProbes trilinear probes along the
/// footprint's longer side, as in the OpenGL extension EXT_texture_filter_anisotropic.
template <int kProbes>
struct SoftwareSampler {
  TextureView textures;

  TL_INLINE Vec4 sample(u32 texture, const Footprint& footprint) const {
    const TextureLayout& layout = textures.layouts[texture];
    const Vec2 size(layout.width, layout.height), x = footprint.per_x * size, y = footprint.per_y * size;
    const float longer_squared = max_of(dot(x, x), dot(y, y));
    // The area over the length is the true width, even where the two sides are nearly parallel.
    const float elongation = longer_squared / max_of(fabsf(cross(x, y)), sqrtf(longer_squared));
    const int probes = kProbes == 1 ? 1 : int(clamp_to(elongation + 0.5f, 1.0f, float(kProbes)));
    const float share = 1 / float(probes), level = 0.5f * rough_log2(longer_squared * square(share));
    const Vec2 step =
        probes == 1 ? Vec2(0) : (dot(x, x) > dot(y, y) ? footprint.per_x : footprint.per_y) * share;
    Vec4 sum(0);
    for (int i = 0; i < probes; ++i)
      sum += textures.trilinear(layout, footprint.at + step * (float(i) - 0.5f * float(probes - 1)), level);
    return sum * share;
  }
};

}  // namespace twinlight
