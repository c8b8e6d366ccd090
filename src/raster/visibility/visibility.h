// Finds what each sample of some viewpoints sees.
#pragma once

#include <map>

#include "post/frame_request.h"
#include "raster/clusters/clusters.h"
#include "raster/visibility/scheduler.h"
#include "raster/visibility/strokes.h"

namespace twinlight {

struct DrawStyle {
  bool two_sided = false;
  StrokeSizes strokes;
  u32 queue_limit = WorkLimits().queued_triangles;
};

class Visibility {
 public:
  Visibility(Device& device, const DeviceScene& scene);

  /// The scheduler holds a copy of the scene's view.
  void note_new_textures() { scheduler_.reset(); }
  void refit(u32 mesh) { clusters_.refit(device_, scene_, mesh); }

  /// A canvas with anything on it. Its memory serves until the next call.
  Canvas make_canvas(std::span<const Viewpoint> viewpoints, int width, int height);

  /// Clears the canvas, and draws what is opaque or masked.
  void draw_solid(const Canvas& canvas, const DrawStyle& style);

  bool has_see_through() const;
  void draw_see_through(const Canvas& canvas, const DrawStyle& style, const FragmentTest& test);

 private:
  // What there is to draw with one solidity.
  struct Share {
    std::vector<std::pair<u32, Clusters::Group>> groups;  // with their objects
    u64 cluster_count = 0;
    std::map<u32, Buffer<ClusterRun>> runs;        // by their length
    std::map<u64, Buffer<CoarseRun>> coarse_runs;  // likewise
  };

  RunList runs_of(Solidity solidity, int sheet_count);

  Device& device_;
  const DeviceScene& scene_;
  Clusters clusters_;
  std::optional<Scheduler> scheduler_;
  const Material* its_materials_ = nullptr;
  Strokes strokes_;
  Share shares_[kSolidities];
  Buffer<Key> keys_;
  Buffer<Viewpoint> viewpoints_;
};

}  // namespace twinlight
