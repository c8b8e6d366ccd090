// The steps from a pixel's keys to its colour, but for shading. A GPU thread takes one pixel through them; a
// CPU thread takes a tile, a step at a time, so that it can shade eight fragments at once.
#pragma once

#include "raster/resolve/resolve.h"

namespace twinlight {

/// Layers are taken front to back, with the opaque keys as the last. Loops over samples are unrolled, which
/// keeps their arrays in a GPU's registers.
template <int kSamples, bool kLayered>
struct Compositor : ResolveJob {
  static constexpr int kOpaqueLayer = kLayered ? Layers::kCount : 0;

  struct Pixel {
    int x, y, view;
    PixelSum sum;
    Passage passages[kLayered ? kSamples : 1];
    Key last_keys[kLayered ? kSamples : 1];  // of the layer before
  };

  /// The samples of a pixel that see one element in one layer.
  struct Share {
    u32 samples;
    Vec2 middle;  // where it is shaded
    Passage reaching;
  };

  const View& view_on_host(int view) const { return host_viewpoints[view * sample_count]; }
  TL_INLINE size_t on_film(const Pixel& pixel) const {
    return film.pixel(pixel.x, region.first_row + pixel.y, region.first_view + pixel.view);
  }

  /// False if an earlier round has finished the pixel.
  TL_INLINE bool begin(Pixel& pixel, int x, int y, int view) const {
    pixel.x = x;
    pixel.y = y;
    pixel.view = view;
    const bool resumes = kLayered && !layers.is_first_round;
    if (resumes && layers.ceilings[index_of(pixel, 0)] == 0) return false;
    if constexpr (kLayered)
      for_each_sample([&](int s) { pixel.passages[s] = resumes ? passages[index_of(pixel, s)] : Passage(); });
    pixel.sum = resumes || (kSamples > 1 && !is_first_group) ? kept_sum(pixel) : PixelSum();
    return true;
  }

  /// Takes a layer's keys, and calls shade(id, share) for each element that they name.
  template <class Shade>
  TL_INLINE void for_each_share(Pixel& pixel, const View& view, int layer, Shade shade) const {
    u32 ids[kSamples] = {}, waiting = 0;
    for_each_sample([&](int s) {
      const Key key = take_key(pixel, layer, s);
      ids[s] = id_in(key);
      waiting |= u32(layer == kOpaqueLayer || key != kEmptyKey) << s;
    });
    while (waiting) {
      u32 id = 0;
      for_each_sample([&](int s) { id = waiting >> s & 1 ? ids[s] : id; });
      Share share = {0, Vec2(0), {Vec3(0), 0}};
      for_each_sample([&](int s) {
        if (!(waiting >> s & 1) || ids[s] != id) return;
        share.samples |= 1 << s;
        share.middle += offsets[s];
        share.reaching.direct += kLayered ? pixel.passages[s].direct * sample_weight : sample_weight;
        if (kLayered) share.reaching.through_glass += pixel.passages[s].through_glass * sample_weight;
      });
      waiting = kSamples == 1 ? 0 : waiting ^ share.samples;
      share.middle = Vec2(pixel.x, pixel.y) +
                     (kSamples == 1 ? Vec2(0) : share.middle * (1 / float(count_bits(share.samples))));
      if (id == kNone)
        add_environment(pixel, view, share);
      else if (!kLayered || is_open(share.reaching))
        shade(id, share);
    }
  }

  TL_INLINE void add(Pixel& pixel, const Share& share, const Fragment& fragment) const {
    add(pixel, share, fragment, [&] { return film.shown(fragment.color); });
  }
  /// For a caller that has tone mapped the fragment, and gives the result from shown().
  TL_INLINE void add(Pixel& pixel, const Share& share, const Fragment& fragment, auto shown) const {
    Gathered& light = pixel.sum.light;
    const float cover = share.reaching.direct * fragment.opacity, unlit_cover = fragment.is_unlit ? cover : 0;
    light.lit += fragment.color * (cover - unlit_cover);
    light.lit_alpha += cover - unlit_cover;
    light.unlit += fragment.color * unlit_cover;
    light.unlit_alpha += unlit_cover;
    pixel.sum.albedo += fragment.albedo * cover;
    if (kSamples > 1 && !fragment.is_unlit) pixel.sum.shown += shown() * cover;
    if constexpr (kLayered) {
      pixel.sum.is_blended |= fragment.opacity < 1 || largest(fragment.transmitted) > 0;
      light.lit += fragment.color * share.reaching.through_glass * fragment.opacity;
      const Vec3 transmitted = fragment.transmitted * fragment.opacity;
      for_each_sample([&](int s) {
        if (!(share.samples >> s & 1)) return;
        Passage& passage = pixel.passages[s];
        passage.through_glass =
            passage.through_glass * (transmitted + (1 - fragment.opacity)) + transmitted * passage.direct;
        passage.direct *= 1 - fragment.opacity;
      });
    }
  }

  /// Comes before the opaque layer. A sample whose layers were all taken may have more behind them; the pixel
  /// then waits for the next round, and this returns true.
  TL_INLINE bool postpone(const Pixel& pixel) const {
    u32 unfinished = 0;
    if constexpr (kLayered) {
      for_each_sample([&](int s) {
        unfinished |= u32(pixel.last_keys[s] != kEmptyKey && is_open(pixel.passages[s])) << s;
      });
      for_each_sample([&](int s) {
        layers.ceilings[index_of(pixel, s)] = unfinished >> s & 1 ? pixel.last_keys[s]
                                              : unfinished        ? kNoMoreLayers
                                                                  : 0;
        if (unfinished) passages[index_of(pixel, s)] = pixel.passages[s];
      });
      if (unfinished) {
        atomic_max(*needs_round, 1u);
        kept_sum(pixel) = pixel.sum;
      }
    }
    return unfinished;
  }

  /// True if the pixel has all its samples, and its colour is now the caller's to develop.
  TL_INLINE bool end(Pixel& pixel) const {
    if (kSamples > 1 && !is_last_group) {
      kept_sum(pixel) = pixel.sum;
      return false;
    }
    if (kLayered && pixel.sum.is_blended) pixel.sum.shown = film.shown(pixel.sum.light);
    if (film.albedo) film.albedo[on_film(pixel)] = pixel.sum.albedo;
    return shader.wants_color;
  }

 private:
  // As a ceiling, zero says that the pixel is finished, and this only that the sample is.
  static constexpr Key kNoMoreLayers = 1;

  TL_INLINE void for_each_sample(auto visit) const {
    TL_UNROLL
    for (int sample = 0; sample < kSamples; ++sample)
      if (kSamples == 1 || sample < sample_count) visit(sample);
  }
  TL_INLINE u32 index_of(const Pixel& pixel, int sample) const {
    return canvas.index(pixel.x, pixel.y, pixel.view * sample_count + sample);
  }
  TL_INLINE PixelSum& kept_sum(const Pixel& pixel) const {
    return sums[(size_t(pixel.view) * region.row_count + pixel.y) * film.width + pixel.x];
  }

  TL_INLINE Key take_key(Pixel& pixel, int layer, int sample) const {
    if (!kLayered || layer == kOpaqueLayer) return canvas.keys[index_of(pixel, sample)];
    Key& last = pixel.last_keys[sample];
    if (layer > 0 && last == kEmptyKey) return kEmptyKey;
    Key& stored = layers.keys[size_t(layer) * canvas.key_count() + index_of(pixel, sample)];
    last = stored;
    if (last != kEmptyKey) stored = kEmptyKey;
    return last;
  }

  // Below this, even a surface a thousand times brighter than white would not move an 8-bit value.
  static TL_INLINE bool is_open(const Passage& passage) {
    return passage.direct + largest(passage.through_glass) > 1e-8f;
  }

  // Glass shows the environment through itself, whatever the background.
  TL_INLINE void add_environment(Pixel& pixel, const View& view, const Share& share) const {
    const float direct = film.background.kind == BackgroundKind::environment ? share.reaching.direct : 0;
    if (direct == 0 && (!kLayered || largest(share.reaching.through_glass) == 0)) return;
    const Vec3 direction = unit(view.ray_through(share.middle).direction);
    const Vec3 radiance = shader.scene.environment.radiance(direction);
    pixel.sum.light.lit += radiance * (share.reaching.through_glass + direct);
    if (kSamples > 1) pixel.sum.shown += film.shown(radiance) * direct;
    pixel.sum.light.lit_alpha += direct;
  }
};

}  // namespace twinlight
