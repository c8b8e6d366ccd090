// All that a device needs to know about a frame, beside the scene and the cameras. Nothing is left to a
// default.
#pragma once

#include <functional>
#include <optional>

#include "core/math.h"
#include "post/passes.h"

namespace twinlight {

inline constexpr int kMaxImageSide = 16384;

enum class Mode : u8 { raster, hybrid, path };
enum class ToneMap : u8 { neutral, agx, aces, filmic, none };
enum class BackgroundKind : u8 { transparent, environment, color };

struct Background {
  BackgroundKind kind = BackgroundKind::transparent;
  Vec3 color = {0, 0, 0};  // linear
};

/// Bounds on working memory. They change how work is split, and tests shrink them to reach those paths.
struct WorkLimits {
  u32 samples_in_flight = 1 << 26;  // of the rasterizer: keys in the visibility buffer
  u32 queued_triangles = 1 << 21;   // of the rasterizer: between its two stages
  u32 copied_triangles = 1 << 22;   // that flattening instances may add to the ray tree
  u32 paths_in_flight = 5 << 20;
  u32 pixels_in_flight = 1 << 25;  // of the path tracer: those that gain samples side by side
};

/// Some of a frame's samples, from `first` up to `end`. The picture then shows them with all earlier ones,
/// and after the last step it equals that of a whole frame. Stopping a step spoils the frame, which then
/// reports no samples. The rasterizer takes all samples in one step. An empty step only develops a denoised
/// picture again, as for another exposure.
struct SampleStep {
  u32 first, end;
};

struct FrameRequest {
  Mode mode = Mode::raster;
  int width = 1280, height = 720;
  PassSet passes = {Pass::display};
  u32 samples = 1;  // per pixel; a single one lies at the centre
  bool two_sided = false;
  Background background;
  ToneMap tone_map = ToneMap::neutral;
  float exposure_stops = 0;

  double time_limit_seconds = kInfinity;
  float point_size = 2, line_width = 1;  // in pixels

  // For the modes that trace rays.
  u32 bounces = 8;
  u32 seed = 0;
  PassSet denoised;  // `display`, `color`, both or neither
  std::optional<SampleStep> step;

  // For the rasterizer.
  bool shadows = true;
  float wireframe_width = 0;  // in pixels; 0 draws none

  WorkLimits limits;
  /// For each pass, memory of the device that is to get it in place of the renderer's own, or null.
  std::array<void*, kPassCount> targets = {};
  bool waits = true;  // otherwise the frame may still be in the device's stream when render() returns

  bool is_shaded() const {
    return passes.has(Pass::display) || passes.has(Pass::color) || passes.has(Pass::albedo);
  }
  bool is_denoised(Pass pass) const { return passes.has(pass) && denoised.has(pass); }
  bool is_denoised() const { return is_denoised(Pass::display) || is_denoised(Pass::color); }
};

/// Hears what share of a frame is done, from 0 to 1, and answers whether to go on. After a no, the modes that
/// trace rays finish the frame with the samples so far; the rasterizer stops only in a step. It may be empty.
using Progress = std::function<bool(double)>;

}  // namespace twinlight
