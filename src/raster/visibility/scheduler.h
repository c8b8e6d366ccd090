// Draws clusters. This is the one part of the rasterizer that each kind of device has in its own way, in cpu/
// and cuda/, around the same arithmetic.
#pragma once

#include <memory>
#include <optional>

#include "compute/device.h"
#include "raster/visibility/draw.h"
#include "raster/visibility/target.h"

namespace twinlight {

struct DrawJob {
  Canvas canvas;
  bool two_sided;
  std::optional<RunList> plain;  // if there is one, even an empty one, the canvas is cleared first
  RunList tested;
  FragmentTest test;
  u32 queue_limit;  // triangles between the two stages

  bool operator==(const DrawJob&) const = default;
};

class Scheduler {
 public:
  Scheduler(Device& device, const SceneView& scene, ClusterView clusters);
  ~Scheduler();

  /// How many clusters a ClusterRun should have, when this many are to be drawn on all sheets together.
  static u32 run_length(u64 clusters);
  /// How many CoarseRuns there should be on all sheets together: none, if this scheduler does not use them.
  static const u32 kCoarseRunsWanted;

  void draw(const DrawJob& job);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace twinlight
