// The path tracer for one scene on one device.
#pragma once

#include <optional>
#include <span>

#include "post/film.h"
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

  /// Builds nothing yet. Both arguments must outlive it.
  PathTracer(Device& device, const DeviceScene& scene) : device_(device), scene_(scene) {}

  /// Builds what such a frame needs and is still missing. Must precede render().
  void prepare(const FrameRequest& request, size_t view_count);

  /// After DeviceScene::move_objects. The next prepare() catches up.
  void note_moves(std::span<const ObjectMove> moves);

  /// With a rasterizer, the mode is hybrid.
  Result render(std::span<const View> views, const FrameRequest& request, const Film& film,
                const Progress& progress, Rasterizer* rasterizer);

 private:
  Device& device_;
  const DeviceScene& scene_;
  SceneTree tree_;
  std::optional<LightTables> lights_;
};

}  // namespace twinlight
