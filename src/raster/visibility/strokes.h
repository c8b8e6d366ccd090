// Points and lines, with a size in pixels.
#pragma once

#include "raster/clusters/cluster.h"
#include "raster/visibility/target.h"
#include "shading/device_scene.h"

namespace twinlight {

struct StrokeSizes {
  float point = 0, line = 0;  // with both 0, nothing is drawn
};

/// The points or lines of one primitive of one object.
struct StrokeRange {
  u32 first_item;  // counted through all ranges
  u32 object, first_number;
  Topology topology;
};

class Strokes {
 public:
  Strokes(Device& device, const DeviceScene& scene);

  bool has(Solidity solidity) const { return counts_[int(solidity)] > 0; }
  /// Opaque ones take no test.
  void draw(Solidity solidity, const Canvas& canvas, StrokeSizes sizes, const FragmentTest& test = {}) const;

 private:
  Device& device_;
  const DeviceScene& scene_;
  Buffer<StrokeRange> ranges_[kSolidities];
  u32 counts_[kSolidities] = {};
};

}  // namespace twinlight
