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

  template <class Int>
  TL_INLINE Int width_at(Int level) const {
    return max_of(Int(width) >> level, Int(1));
  }
  template <class Int>
  TL_INLINE Int height_at(Int level) const {
    return max_of(Int(height) >> level, Int(1));
  }
};

/// A place, and how it changes from one pixel to the next: in a texture, or on a triangle.
template <Real F>
struct FootprintOf {
  Vec2Of<F> at, per_x, per_y;
};
using Footprint = FootprintOf<float>;

/// The two texels around a coordinate, and the weight of the second.
template <Real F>
struct Taps {
  IntOf<F> first, second;
  F weight;

  TL_INLINE Taps(F coordinate, IntOf<F> size, Wrap wrap) {
    if (wrap == Wrap::repeat) coordinate -= floor_of(coordinate);
    if (wrap == Wrap::mirror) coordinate = abs_of(coordinate - 2 * floor_of(coordinate * 0.5f + 0.5f));
    // Saturating also turns NaN into a valid place.
    const F position = fused(saturate(coordinate), to_float(size), F(0.5f));
    second = to_int(position);
    first = second - 1;
    weight = position - to_float(second);
    first = wrap == Wrap::repeat ? first + (size & first >> 31) : max_of(first, IntOf<F>(0));
    second = wrap == Wrap::repeat ? select(second == size, 0, second) : min_of(second, size - 1);
  }
};

/// One mip level of a texture.
template <Real F>
struct TextureLevel {
  const TextureLayout& layout;
  const u32* texels;
  IntOf<F> number, width, height;
  IndexOf<F> first;

  TL_INLINE TextureLevel(const TextureLayout& of, const u32* all_texels, IntOf<F> level)
      : layout(of),
        texels(all_texels),
        number(level),
        width(of.width_at(level)),
        height(of.height_at(level)),
        first(gather(of.first_texel, level)) {}

  /// Bilinear over `value_of(texel)`. Four equal texels give exactly their value.
  template <class ValueOf>
  TL_INLINE auto bilinear(Vec2Of<F> uv, ValueOf value_of) const {
    Taps<F> x(uv.x, width, layout.wrap_u), y(uv.y, height, layout.wrap_v);
    if (layout.nearest) {
      x.weight = select(number == 0, floor_of(x.weight + 0.5f), x.weight);
      y.weight = select(number == 0, floor_of(y.weight + 0.5f), y.weight);
    }
    const auto along = [&](IndexOf<F> row) {
      const auto both = gather_pair(texels, row + x.first, row + x.second);
      return lerp(value_of(both.first), value_of(both.second), x.weight);
    };
    return lerp(along(first + y.first * width), along(first + y.second * width), y.weight);
  }
};

struct TextureView {
  const TextureLayout* layouts;
  const u32* texels;
  const float* srgb_to_linear;  // for each byte, times 255

  /// Red, green and blue in linear light, from 0 to 255. A table decodes sRGB for a float. For SIMD lanes a
  /// polynomial is faster, and is within 0.06 of a step.
  template <class Index>
  TL_INLINE auto color_of(Index texel, bool is_srgb) const {
    const auto channel = [&](int shift) {
      const Index byte = texel >> shift & 255;
      const auto x = to_float(byte);
      if (!is_srgb) return x;
      if constexpr (std::is_integral_v<Index>)
        return srgb_to_linear[byte];
      else
        return select(
            byte - 11, x * (1 / 12.92f),
            (((-6.739839e-9f * x + 7.989903e-6f) * x + 2.207995e-3f) * x + 0.02812148f) * x + 0.2682575f);
    };
    return Vec3Of<decltype(channel(0))>(channel(0), channel(8), channel(16));
  }

  template <Real F>
  TL_INLINE Vec3Of<F> bilinear(const TextureLevel<F>& level, Vec2Of<F> uv) const {
    const auto decoded = [&](bool is_srgb) {
      return level.bilinear(uv, [&](IndexOf<F> texel) { return color_of(texel, is_srgb); });
    };
    return (level.layout.is_srgb ? decoded(true) : decoded(false)) * (1.0f / 255);
  }

  /// At full resolution, so that a cut-out is the same at any distance, in any mode and on any device.
  template <Real F>
  TL_INLINE F alpha(u32 texture, Vec2Of<F> uv) const {
    const TextureLevel<F> level(layouts[texture], texels, 0);
    return level.bilinear(uv, [](IndexOf<F> texel) { return to_float(texel >> 24 & 255); }) * (1.0f / 255);
  }
};

/// A sampler has `Vec3 sample(texture, Footprint)`. This one is trilinear, with probes along the footprint's
/// longer side as in the OpenGL extension EXT_texture_filter_anisotropic.
///
/// The linker keeps one copy of a function. `kInExactFile` keeps the slower one from serving the fast files.
template <bool kInExactFile>
struct SoftwareSamplerOf {
  TextureView textures;

  template <Real F>
  TL_NOINLINE Vec3Of<F> sample(u32 texture, const FootprintOf<F>& footprint) const {
    const TextureLayout& layout = textures.layouts[texture];
    const Vec2 size(layout.width, layout.height);
    const Vec2Of<F> x = footprint.per_x * size, y = footprint.per_y * size;
    const F length = sqrt_of(max_of(dot(x, x), dot(y, y)));
    // The area over the length is the true width, even where the two sides are nearly parallel.
    const F width = max_of(abs_of(cross(x, y)) / length, length * (1.0f / kMaxAnisotropy));
    const F level = clamp_to(rough_log2(width), 0.0f, float(layout.last_level));
    const IntOf<F> finer = to_int(level);
    const F blend = level - to_float(finer);
    const Vec2Of<F> along = select(dot(x, x) > dot(y, y), footprint.per_x, footprint.per_y);

    // Probes lie about a texel apart, and no closer than the footprint is wide.
    Vec3Of<F> sum(0.0f);
    for (int step = 0; step < (any(blend > 0) ? 2 : 1); ++step) {
      const IntOf<F> number = min_of(finer + step, IntOf<F>(layout.last_level));
      const TextureLevel<F> mip(layout, textures.texels, number);
      const F texel = float_from((number + 127) << 23), weight = step ? blend : 1 - blend;
      const F probes =
          select(weight > 0,
                 floor_of(clamp_to(length / max_of(width, texel) + 0.5f, 1.0f, float(kMaxAnisotropy))), 1.0f);
      const F share = 1 / probes;
      for (int probe = 0; any(probes > float(probe)); ++probe) {
        const Vec2Of<F> uv = footprint.at + along * ((float(probe) + 0.5f) * share - 0.5f);
        sum += textures.bilinear(mip, uv) * select(probes > float(probe), weight * share, 0.0f);
      }
    }
    return sum;
  }
};
using SoftwareSampler = SoftwareSamplerOf<false>;

}  // namespace twinlight
