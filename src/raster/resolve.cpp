#include "raster/resolve.h"

namespace twinlight {
namespace {

// Unlike any key's ceiling, zero says that the pixel is finished. This one says only that the sample is.
constexpr Key kNoMoreLayers = 1;

template <int kSamples, bool kHasLights, bool kLayered>
struct ResolvePixel : ResolveJob {
  // One pixel's work. Loops over samples are unrolled, which keeps the arrays in a GPU's registers.
  struct Pixel {
    int x, y, view;
    PixelSum sum = {};
    Passage passages[kSamples] = {};
  };

  TL_INLINE void for_each_sample(auto visit) const {
    TL_UNROLL
    for (int sample = 0; sample < kSamples; ++sample)
      if (kSamples == 1 || sample < sample_count) visit(sample);
  }
  TL_INLINE u32 index_of(const Pixel& pixel, int sample) const {
    return canvas.index(pixel.x, pixel.y, pixel.view * sample_count + sample);
  }

  TL_INLINE void operator()(int x, int y, int view) const {
    Pixel pixel = {x, y, view};
    const size_t sum_index = (size_t(view) * region.row_count + y) * film.width + x;
    const bool resumes = kLayered && !layers.is_first_round;
    if (resumes) {
      if (layers.ceilings[index_of(pixel, 0)] == 0) return;
      for_each_sample([&](int s) { pixel.passages[s] = passages[index_of(pixel, s)]; });
    }
    if (resumes || (kSamples > 1 && !is_first_group)) pixel.sum = sums[sum_index];

    // Front to back, with the opaque keys as the last layer.
    constexpr int kLayers = kLayered ? Layers::kCount : 0;
    Key last_keys[kSamples] = {};
    TL_NO_UNROLL
    for (int layer = 0; layer <= kLayers; ++layer) {
      const bool is_opaque = layer == kLayers;
      if (kLayered && is_opaque && postpone(pixel, last_keys)) {
        sums[sum_index] = pixel.sum;
        return;
      }
      u32 ids[kSamples] = {}, present = 0;
      for_each_sample([&](int s) {
        Key& key =
            (is_opaque ? canvas.keys : layers.keys + size_t(layer) * canvas.key_count())[index_of(pixel, s)];
        last_keys[s] = key, ids[s] = id_in(key);
        present |= u32(is_opaque || key != kEmptyKey) << s;
        if (!is_opaque && key != kEmptyKey) key = kEmptyKey;
      });
      if (!present) layer = kLayers - 1;  // the later layers are empty too
      shade_layer(pixel, ids, present);
    }

    if (kSamples > 1 && !is_last_group) {
      sums[sum_index] = pixel.sum;
      return;
    }
    const size_t at = film.pixel(x, region.first_row + y, region.first_view + view);
    if (shader.wants_color) film.develop(at, pixel.sum.light);
    if (film.albedo) film.albedo[at] = pixel.sum.albedo;
  }

  // A sample whose layers were all taken may have more behind them, unless no light gets through any more.
  TL_INLINE bool postpone(const Pixel& pixel, const Key (&last_keys)[kSamples]) const {
    u32 unfinished = 0;
    for_each_sample(
        [&](int s) { unfinished |= u32(last_keys[s] != kEmptyKey && is_open(pixel.passages[s])) << s; });
    for_each_sample([&](int s) {
      layers.ceilings[index_of(pixel, s)] = unfinished >> s & 1 ? last_keys[s]
                                            : unfinished        ? kNoMoreLayers
                                                                : 0;
      if (unfinished) passages[index_of(pixel, s)] = pixel.passages[s];
    });
    if (unfinished) *needs_round = 1;
    return unfinished;
  }

  // Below this, even a surface a thousand times brighter than white would not move an 8-bit value.
  static TL_INLINE bool is_open(const Passage& passage) {
    return passage.direct + largest(passage.through_glass) > 1e-7f;
  }

  // Shades each element once, in the middle of the samples that see it.
  TL_INLINE void shade_layer(Pixel& pixel, const u32 (&ids)[kSamples], u32 waiting) const {
    while (waiting) {
      u32 id = 0, same = 0;
      for_each_sample([&](int s) { id = waiting >> s & 1 ? ids[s] : id; });
      Vec2 middle(0);
      Passage reaching = {Vec3(0), 0};
      for_each_sample([&](int s) {
        if (!(waiting >> s & 1) || ids[s] != id) return;
        same |= 1 << s, middle += offsets[s];
        reaching.direct += pixel.passages[s].direct * sample_weight;
        if (kLayered) reaching.through_glass += pixel.passages[s].through_glass * sample_weight;
      });
      waiting = kSamples == 1 ? 0 : waiting ^ same;
      if (kLayered && reaching.direct + largest(reaching.through_glass) == 0) continue;

      const View& view = canvas.viewpoints[pixel.view * sample_count];
      const Vec2 at = Vec2(pixel.x, pixel.y) + (kSamples == 1 ? Vec2(0) : middle / float(count_bits(same)));
      if (id == kNone) {
        add_environment(pixel.sum.light, view, at, reaching);
        continue;
      }
      const Fragment fragment = shader.template shade<kHasLights, kLayered>(id, view, pixel.view, at);
      add_fragment(pixel.sum, fragment, reaching);
      if (kLayered)
        for_each_sample([&](int s) {
          if (same >> s & 1) pass_through(pixel.passages[s], fragment);
        });
    }
  }

  // Glass shows the environment through itself, whatever the background.
  TL_INLINE void add_environment(Gathered& light, const View& view, Vec2 at, const Passage& reaching) const {
    const float direct = film.background.kind == BackgroundKind::environment ? reaching.direct : 0;
    if (direct == 0 && (!kLayered || largest(reaching.through_glass) == 0)) return;
    light.lit += shader.scene.environment.radiance(unit(view.ray_through(at).direction)) *
                 (reaching.through_glass + direct);
    light.lit_alpha += direct;
  }

  static TL_INLINE void add_fragment(PixelSum& sum, const Fragment& fragment, const Passage& reaching) {
    const float cover = reaching.direct * fragment.opacity, unlit_cover = fragment.is_unlit ? cover : 0;
    sum.light.lit += fragment.color * (cover - unlit_cover), sum.light.lit_alpha += cover - unlit_cover;
    sum.light.unlit += fragment.color * unlit_cover, sum.light.unlit_alpha += unlit_cover;
    sum.albedo += fragment.albedo * cover;
    if (kLayered) sum.light.lit += fragment.color * reaching.through_glass * fragment.opacity;
  }

  static TL_INLINE void pass_through(Passage& passage, const Fragment& fragment) {
    const Vec3 transmitted = fragment.transmitted * fragment.opacity;
    passage.through_glass =
        passage.through_glass * (transmitted + (1 - fragment.opacity)) + transmitted * passage.direct;
    passage.direct *= 1 - fragment.opacity;
  }
};

template <int kSamples, bool kHasLights, bool kLayered>
void launch(Device& device, const ResolveJob& job) {
  // Shading is a long chain of dependent loads, which only many warps can hide.
  constexpr int kBlocksPerSm = kLayered ? 4 : kHasLights || kSamples > 1 ? 6 : 8;
  device.for_each_pixel<kBlocksPerSm>(job.film.width, job.region.row_count, job.region.view_count,
                                      ResolvePixel<kSamples, kHasLights, kLayered>{job});
}

}  // namespace

void resolve(Device& device, const ResolveJob& job) {
  const bool has_lights = job.shader.lighting.has_lights();
  if (job.layers.keys)
    launch<kGroupSamples, true, true>(device, job);
  else if (job.sample_weight == 1)
    (has_lights ? launch<1, true, false> : launch<1, false, false>)(device, job);
  else
    (has_lights ? launch<kGroupSamples, true, false> : launch<kGroupSamples, false, false>)(device, job);
}

}  // namespace twinlight
