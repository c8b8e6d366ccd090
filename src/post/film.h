// Where kernels put finished pixels.
#pragma once

#include "post/tone_map.h"

namespace twinlight {

/// Colour, premultiplied by coverage. The part from unlit surfaces is kept apart, since no tone map may touch
/// it.
struct alignas(16) Gathered {
  Vec3 lit = {0, 0, 0};
  float lit_alpha = 0;
  Vec3 unlit = {0, 0, 0};
  float unlit_alpha = 0;

  TL_INLINE void add(const Gathered& other, float weight) {
    lit += other.lit * weight, lit_alpha += other.lit_alpha * weight;
    unlit += other.unlit * weight, unlit_alpha += other.unlit_alpha * weight;
  }
};

/// Each array holds all views, one after another. That of a pass that nobody wants is null.
struct Film {
  int width, height;
  u32* display;
  Aligned<Vec4>* color;
  float *depth, *distance;
  Vec3 *normal, *normal_camera, *position;
  Vec3* albedo;  // the mean over a pixel's samples, with 0 for a miss
  u32 *id, *material, *triangle;

  Background background;  // develop() adds a colour; an environment is the caller's to add
  ToneMap tone_map;
  float exposure;  // a factor

  TL_INLINE size_t pixel(int x, int y, int view) const { return (size_t(view) * height + y) * width + x; }
  TL_INLINE bool wants_color() const { return display || color; }
  TL_INLINE bool wants_normals() const { return normal || normal_camera; }
  TL_INLINE bool wants_place() const { return depth || distance || position; }
  /// Whether any pass takes one sample at the pixel's centre.
  TL_INLINE bool wants_centers() const {
    return wants_normals() || wants_place() || id || material || triangle;
  }

  /// Writes `color` and `display` from the mean over a pixel's samples.
  TL_INLINE void develop(size_t pixel, Gathered mean) const {
    float alpha = mean.lit_alpha + mean.unlit_alpha;
    if (alpha > 0.99999f) alpha = 1;  // weights such as 1/3 do not quite add up
    if (background.kind == BackgroundKind::color) mean.unlit += background.color * (1 - alpha), alpha = 1;
    if (color) color[pixel] = {Vec4(mean.lit + mean.unlit, alpha)};
    if (!display) return;
    Vec3 shown = mean.unlit;
    if (mean.lit_alpha > 0)
      shown += tone_mapped(mean.lit * (exposure / mean.lit_alpha), tone_map) * mean.lit_alpha;
    shown *= 1 / alpha;
    const u32 alpha_byte = to_byte(alpha);
    display[pixel] = alpha_byte ? pack_rgba8(to_srgb_byte(shown.x), to_srgb_byte(shown.y),
                                             to_srgb_byte(shown.z), alpha_byte)
                                : 0;
  }
};

}  // namespace twinlight
