// A wave is a batch of paths that go through the stages together: Laine, Karras and Aila 2013, "Megakernels
// Considered Harmful". A GPU runs one wave of millions. Each thread of a CPU runs its own, small enough for
// its cache.
#pragma once

#include "bvh/wide_tree.h"
#include "compute/device.h"
#include "post/film.h"
#include "trace/first_hits.h"
#include "trace/guide.h"
#include "trace/light_sampler.h"
#include "trace/path_state.h"
#include "trace/stroke_overlay.h"

namespace twinlight {

/// What is the same for all paths of a frame.
struct PathContext {
  SceneView scene;
  TreeView tree;
  LightSampler lights;
  StrokeOverlay strokes;
  const View* views;
  Film film;
  int bounces;
  u32 seed_key;
  float footprint_scale;  // more samples filter more, and leave less to the mip levels
  bool jitters, two_sided, has_alpha_tests;
  const Vec2* sample_offsets;  // for hybrid: see FirstHits

  TL_INLINE bool is_hybrid() const { return sample_offsets; }
  /// Whether the hits of these rays send nothing on. Albedo alone needs only camera rays.
  TL_INLINE bool ends_paths_at(u32 step) const {
    return step > u32(bounces) + (scene.has_thin_glass ? kFreePanes : 0) || !film.wants_color();
  }
};

/// The draw that places a camera ray in its pixel. Those of the vertices follow.
inline constexpr u32 kPixelDraw = 0;

struct FilmPixel {
  int x, y, view;
};

template <Real F>
struct PathStart {
  IndexOf<F> view;
  Vec2Of<F> point;  // in that view's picture
  SamplerOf<F> sampler;
};

/// Which paths a wave holds: some samples of some pixels. A pixel's samples are neighbours, since their
/// camera rays are the most alike.
struct PathRange {
  u32 first_view, first_pixel;  // the pixels may run on into further views
  u32 pixel_count;
  u32 first_sample, sample_count;

  TL_INLINE u32 path_count() const { return pixel_count * sample_count; }

  /// Pixels are numbered down the columns of bands that are four rows high, so that any run of them is
  /// compact.
  TL_INLINE FilmPixel pixel(const Film& film, u32 number) const {
    constexpr u32 kBand = 4;
    const u32 width = film.width, height = film.height;
    const u32 view = (first_pixel + number) / (width * height),
              place = first_pixel + number - view * width * height;
    const u32 top = place / (kBand * width) * kBand, rows = min_of(kBand, height - top),
              rest = place - top * width;
    return {int(rest / rows), int(top + rest % rows), int(first_view + view)};
  }

  template <Real F>
  TL_INLINE PathStart<F> start(const PathContext& context, IndexOf<F> path) const {
    const IndexOf<F> number = quotient(path, sample_count);
    const WordOf<F> sample = WordOf<F>(path - number * sample_count) + first_sample;
    IntOf<F> x = 0, y = 0;
    IndexOf<F> view = 0;
    for_each_distinct(number, everywhere<F>(true), [&](u32 own, MaskOf<F> is_own) {
      const FilmPixel at = pixel(context.film, own);
      x = select(is_own, at.x, x);
      y = select(is_own, at.y, y);
      view = select(is_own, u32(at.view), view);
    });
    // The view is no part of the key, so a view is the same alone as among others.
    const SamplerOf<F> sampler(hash<F>(WordOf<F>(y * kMaxImageSide + x), context.seed_key), sample);
    Vec2Of<F> point(to_float(x), to_float(y));
    if (context.is_hybrid()) {
      const IndexOf<F> repeated = IndexOf<F>(sample & (FirstHits::kMostOffsets - 1));
      point += gather(context.sample_offsets, repeated);
    } else if (context.jitters) {
      point += sampler.square(kPixelDraw) - 0.5f;
    }
    return {view, point, sampler};
  }
};

/// Rays without gaps. Their order may depend on timing, but no result does.
template <class State>
struct RayQueue {
  Ray* rays;
  State* states;
  u32* count;
};

struct Wave {
  PathRange range;
  u32 step;  // 0 for camera rays
  RayQueue<PathState> current, next;
  RayQueue<ShadowState> shadows, occlusions;  // only hybrid has the second
  Hit* hits;                                  // of the current rays
  u32 *layered, *layered_count;               // on a GPU: the current rays that need the large kernel
  PathResult* results;                        // of each path
  Guides guides;
  u64* ray_count;
  const u32* drawn_ids;  // for hybrid: what FirstHits drew, from this pixel of the film on
  size_t first_drawn_pixel;
};

// The stages. On a CPU each runs on the calling thread.

/// Fills the current queue with camera rays.
void start_paths(Device& device, const PathContext& context, const Wave& wave);
/// Finds the hits of the current rays.
void extend_paths(Device& device, const PathContext& context, const Wave& wave);
/// Adds the light that those met, and fills the next queue and those of shadow rays.
void shade_paths(Device& device, const PathContext& context, const Wave& wave);
/// Adds the light of the shadow rays that are not blocked.
void connect_lights(Device& device, const PathContext& context, const Wave& wave);
/// Counts the rays of the current and the shadow queues, and empties them.
void retire_rays(Device& device, const Wave& wave);

}  // namespace twinlight
