// A removed triangle keeps its place, and shrinks to a point.
#include "bvh/build.h"
#include "bvh/triangle_test.h"

#ifndef __CUDACC__
#include "bvh/cpu/node.h"
#endif

namespace twinlight {
namespace {

struct RemovedIds {
  const IdRange* ranges;
  u32 count;

  TL_INLINE bool has(u32 id) const {
    const IdRange range = ranges[find_interval(0, count, id, [&](u32 i) { return ranges[i].first; })];
    return id >= range.first && id < range.end;
  }
};

}  // namespace

void remove_triangles(Device& device, WideTree& tree, const std::vector<IdRange>& ranges) {
  if (ranges.empty()) return;
  Workspace work(device);
  const RemovedIds removed = {work.copy_of(ranges), u32(ranges.size())};
#ifndef __CUDACC__
  if (tree.layout == Layout::lanes) {
    auto* leaves = tree.records<LaneLeaf>();
    return device.for_each(tree.record_count<LaneLeaf>(), [=](u32 i) {
      for (int lane = 0; lane < kLanes; ++lane)
        if (removed.has(leaves[i].labels[lane].id)) leaves[i].set(lane, {}, leaves[i].labels[lane]);
    });
  }
#endif
  auto* triangles = tree.records<PackedTriangle>();
  device.for_each(tree.record_count<PackedTriangle>(), [=] TL_HOST_DEVICE(u32 i) {
    if (removed.has(triangles[i].id())) triangles[i] = {};
  });
}

}  // namespace twinlight
