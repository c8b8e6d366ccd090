// A wave is a batch of paths that go through the stages together: Laine, Karras and Aila 2013, "Megakernels
// Considered Harmful". A GPU runs one wave of millions. Each thread of a CPU runs its own, small enough for
// its cache.
#pragma once

#include "bvh/wide_tree.h"
#include "compute/device.h"
#include "post/film.h"
#include "trace/guide.h"
#include "trace/light_sampler.h"
#include "trace/stroke_overlay.h"

namespace twinlight {

/// What the rasterizer sees at some samples of every pixel, which hybrid takes in place of camera rays.
struct FirstHits {
  const u32* ids = nullptr;  // a whole film for each sample
  size_t pixel_count = 0;
  u32 first_sample = 0;
  const Vec2* offsets = nullptr;  // of the samples from the pixel's centre; they repeat
  u32 offset_count = 0;

  TL_INLINE u32 id(size_t pixel, u32 sample) const {
    return ids[(sample - first_sample) * pixel_count + pixel];
  }
};

/// Passing this many panes uses up none of a path's bounces.
inline constexpr u16 kFreePanes = 8;

/// What is the same for all paths of a frame.
struct PathContext {
  SceneView scene;
  TreeView tree;
  LightSampler lights;
  StrokeOverlay strokes;
  const View* views;
  Film film;
  u32 bounces;
  u32 seed_key;
  float footprint_scale;  // more samples filter more, and leave less to the mip levels
  bool jitters, two_sided, has_alpha_tests;
  FirstHits first_hits;

  TL_INLINE bool is_hybrid() const { return first_hits.offsets; }
  /// Whether the hits of these rays send nothing on. Albedo alone needs only camera rays.
  TL_INLINE bool ends_paths_at(u32 step) const {
    return step > u64(bounces) + (scene.has_glass ? kFreePanes : 0) || !film.wants_color();
  }
};

/// The draw that places a camera ray in its pixel. Those of the vertices follow.
inline constexpr u32 kPixelDraw = 0;

struct FilmPixel {
  int x, y, view;
};

/// Which paths a wave holds: some samples of some pixels. A pixel's samples are neighbours, since their
/// camera rays are the most alike.
struct PathRange {
  u32 first_view, first_pixel;  // the pixels may run on into further views
  u32 pixel_count;
  u32 first_sample, sample_count;

  TL_INLINE u32 path_count() const { return pixel_count * sample_count; }
  TL_INLINE u32 sample(u32 path) const { return first_sample + path % sample_count; }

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

  /// The view is no part of the key, so a view is the same alone as among others.
  TL_INLINE Sampler sampler(const PathContext& context, u32 path) const {
    const FilmPixel at = pixel(context.film, path / sample_count);
    return {hash(at.y * kMaxImageSide + at.x, context.seed_key), sample(path)};
  }

  /// Where in its view's picture a path starts.
  TL_INLINE Vec2 start(const PathContext& context, u32 path) const {
    const FilmPixel at = pixel(context.film, path / sample_count);
    const FirstHits& drawn = context.first_hits;
    if (context.is_hybrid()) return Vec2(at.x, at.y) + drawn.offsets[sample(path) % drawn.offset_count];
    return Vec2(at.x, at.y) + (context.jitters ? sampler(context, path).square(kPixelDraw) - 0.5f : Vec2(0));
  }
};

struct PackedNormal {
  short x = 0, y = 0, z = 0;

  static TL_INLINE PackedNormal of(Vec3 v) {
    return {short(v.x * 32766), short(v.y * 32766), short(v.z * 32766)};
  }
  TL_INLINE Vec3 unpacked() const { return Vec3(x, y, z) * (1.0f / 32766); }
};

/// What a path carries beside its ray, whose direction is of unit length and whose tag is the path's number.
struct alignas(16) PathState {
  Vec3 throughput;
  float density;                  // per solid angle, of the ray's direction
  float cone_width, cone_spread;  // at the ray's origin, and per unit of distance
  Sampler sampler;
  // The last surface that sampled the lights. It lies behind the ray's origin if a pane is in between.
  PackedNormal receiver_normal = {};
  u16 panes = 0;
  float beyond_receiver = 0;
  u32 volume = kNone;  // the material of the solid that the ray is in
};

struct alignas(16) ShadowState {
  Vec3 light;               // that the path gains unless the ray is blocked
  u32 first_glass = kNone;  // the id of a triangle whose tint is in `light`
};

/// Rays without gaps. Their order may depend on timing, but no result does.
template <class State>
struct RayQueue {
  Ray* rays;
  State* states;
  u32* count;
};

enum class Coverage : u32 { none, lit, unlit };

struct alignas(16) PathResult {
  Vec3 radiance;
  Coverage coverage;
};

struct Wave {
  PathRange range;
  u32 step;  // 0 for camera rays
  RayQueue<PathState> current, next;
  RayQueue<ShadowState> shadows, occlusions;  // only hybrid has the second
  Hit* hits;                                  // of the current rays
  PathResult* results;                        // of each path
  Guides guides;
  u64* ray_count;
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
