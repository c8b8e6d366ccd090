// Where kernels put finished pixels.
#pragma once

#include "post/tone_map.h"

namespace twinlight {

/// Colour, premultiplied by coverage. The part from unlit surfaces is kept apart, since no tone map may touch
/// it.
template <Real F>
struct alignas(4 * sizeof(F)) GatheredOf {
  Vec3Of<F> lit = Vec3(0);
  F lit_alpha = 0;
  Vec3Of<F> unlit = Vec3(0);
  F unlit_alpha = 0;

  TL_INLINE void add(const GatheredOf& other, F weight) {
    lit += other.lit * weight;
    lit_alpha += other.lit_alpha * weight;
    unlit += other.unlit * weight;
    unlit_alpha += other.unlit_alpha * weight;
  }
};
using Gathered = GatheredOf<float>;

/// A pixel of the passes `color` and `display`.
template <Real F>
struct Developed {
  Vec4Of<F> color;
  IndexOf<F> display;
};

/// Some rows of some views.
struct FilmRegion {
  int first_view, view_count;
  int first_row, row_count;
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

  Background background;  // developed() adds a colour; an environment is the caller's to add
  ToneMap tone_map;
  float exposure;  // a factor

  TL_INLINE size_t pixel(int x, int y, int view) const { return (size_t(view) * height + y) * width + x; }
  size_t pixel_count(const FilmRegion& region) const {
    return size_t(width) * region.row_count * region.view_count;
  }
  /// Without the views before this one.
  Film from_view(int view) const {
    Film rest = *this;
    const auto skip = [&](auto*&... arrays) { ((arrays += arrays ? pixel(0, 0, view) : 0), ...); };
    skip(rest.display, rest.color, rest.depth, rest.distance, rest.normal, rest.normal_camera, rest.position,
         rest.albedo, rest.id, rest.material, rest.triangle);
    return rest;
  }
  TL_INLINE bool wants_color() const { return display || color; }
  TL_INLINE bool wants_normals() const { return normal || normal_camera; }
  TL_INLINE bool wants_place() const { return depth || distance || position; }
  /// Whether any pass takes one sample at the pixel's centre.
  TL_INLINE bool wants_centers() const {
    return wants_normals() || wants_place() || id || material || triangle;
  }

  /// Exposed and tone mapped.
  template <Real F>
  TL_INLINE Vec3Of<F> shown(Vec3Of<F> radiance) const {
    return tone_mapped(radiance * exposure, tone_map);
  }
  /// Likewise for the lit part of a mean, premultiplied.
  template <Real F>
  TL_INLINE Vec3Of<F> shown(const GatheredOf<F>& mean) const {
    return shown(mean.lit * (1 / max_of(mean.lit_alpha, 1e-20f))) * mean.lit_alpha;
  }

  /// From the mean over a pixel's samples.
  template <Real F>
  TL_INLINE Developed<F> developed(const GatheredOf<F>& mean) const {
    return developed(mean, display && any(mean.lit_alpha > 0) ? shown(mean) : Vec3Of<F>(0.0f));
  }
  template <Real F>
  TL_INLINE Developed<F> developed(GatheredOf<F> mean, Vec3Of<F> shown_lit) const {
    F alpha = mean.lit_alpha + mean.unlit_alpha;
    alpha = select(alpha > 0.99999f, 1.0f, alpha);  // weights such as 1/3 do not quite add up
    if (background.kind == BackgroundKind::color) {
      mean.unlit += background.color * (1 - alpha);
      alpha = 1;
    }
    Developed<F> pixel = {Vec4Of<F>(mean.lit + mean.unlit, alpha), 0};
    const IndexOf<F> alpha_byte = to_byte(alpha);
    if (!display || !any(alpha_byte != 0)) return pixel;
    const Vec3Of<F> straight = (mean.unlit + shown_lit) * (1 / alpha);
    pixel.display = select(
        alpha_byte != 0,
        pack_rgba8(to_srgb_byte(straight.x), to_srgb_byte(straight.y), to_srgb_byte(straight.z), alpha_byte),
        0u);
    return pixel;
  }

  TL_INLINE void store(size_t pixel, const Developed<float>& values) const {
    if (color) color[pixel] = {values.color};
    if (display) display[pixel] = values.display;
  }
};

}  // namespace twinlight
