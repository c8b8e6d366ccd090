// The path tracer for one scene on one device.
#pragma once

#include <optional>
#include <span>

#include "post/film.h"
#include "post/ray_request.h"
#include "trace/light_tables.h"
#include "trace/rounds.h"
#include "trace/scene_tree.h"

namespace twinlight {

class Rasterizer;

class PathTracer {
 public:
  struct Result {
    u64 rays;
    SampleCounts samples;
  };

  struct Means {
    Buffer<Gathered> colors;
    Buffer<PixelGuide> guides;
  };

  /// Builds nothing yet. Both arguments must outlive it.
  PathTracer(Device& device, const DeviceScene& scene)
      : device_(device), scene_(scene), environment_arrays_(device) {}

  /// Builds what such a frame needs and is still missing. Must precede render().
  void prepare(const FrameRequest& request, size_t view_count);

  /// Forgets what depends on them. The next prepare() catches up.
  void note(const SceneChanges& changes);

  /// With a rasterizer, the mode is hybrid.
  Result render(std::span<const View> views, const FrameRequest& request, const Film& film,
                const Progress& progress, Rasterizer* rasterizer);

  /// Needs no prepare().
  void cast(const RayRequest& request);

 private:
  Result render_together(std::span<const View> views, const FrameRequest& request, const Film& film,
                         const Progress& progress, Rasterizer* rasterizer);

  Device& device_;
  const DeviceScene& scene_;
  SceneTree tree_;
  Workspace environment_arrays_;
  std::optional<EnvironmentSampler> environment_;
  std::optional<LightTables> lights_;
  Means kept_;  // between the steps of a frame
};

}  // namespace twinlight
