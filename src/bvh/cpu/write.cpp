#include "bvh/cpu/node.h"
#include "bvh/stages.h"
#include "core/error.h"

namespace twinlight {
namespace {

struct Writer {
  Families families;
  TriangleList input;
  const u32* addresses;
  const WideTree* tree;

  void write_leaf(u32 top, LaneLeaf& leaf) const {
    const BinaryView& binary = families.binary;
    u32 nodes[kLanes] = {top}, count = 1;
    for (u32 i = 0; i < count; ++i)
      for (; nodes[i] >= binary.leaves; nodes[i] = binary.nodes[nodes[i]].left)
        nodes[count++] = binary.nodes[nodes[i]].right;
    leaf = {};
    for (u32 lane = 0; lane < count; ++lane) {
      const u32 source = binary.nodes[nodes[lane]].left;
      leaf.set(int(lane), input.triangles[source], input.labels[source]);
    }
  }

  void operator()(u32 number) const {
    const Family& family = families.all[number];
    // The triangle test errs by a few roundings of a triangle's size. That must not take a hit out of its
    // box.
    const float pad = largest(families.binary.nodes[family.source].box.size()) * 0x1p-20f;
    u32 child = 1 + families.children_before[number], record = families.records_before[number];
    LaneNode& node = tree->nodes<LaneNode>()[addresses[number]];
    for (int slot = 0; slot < kLanes; ++slot) {
      const u32 source = family.children[slot];
      const Box box = source == kNone ? Box::empty() : families.binary.nodes[source].box;
      for (int axis = 0; axis < 3; ++axis) {
        node.planes[axis][0].v[slot] = component(box.low, axis) - pad;
        node.planes[axis][1].v[slot] = component(box.high, axis) + pad;
      }
      if (source == kNone) {
        node.links[slot] = Link::to(Link::end, 0);
      } else if (family.contents >> 4 * slot & 8) {
        node.links[slot] = Link::at(Link::node, child++ * sizeof(LaneNode));
      } else if (input.count == 0) {
        node.links[slot] = Link::to(Link::instance, families.binary.nodes[source].left);
      } else {
        node.links[slot] = Link::at(Link::leaf, tree->first_record_byte + record * sizeof(LaneLeaf));
        write_leaf(source, tree->records<LaneLeaf>()[record++]);
      }
    }
  }
};

}  // namespace

WideTree write_lanes(Device& device, Families families, TriangleList input) {
  const size_t node_bytes = families.count * sizeof(LaneNode);
  const size_t leaf_bytes = input.count > 0 ? families.records_before[families.count] * sizeof(LaneLeaf) : 0;
  if (node_bytes + leaf_bytes >= Link::kMostBytes)
    throw DeviceError("the scene's ray tree would take over 32 GB, the most on a CPU; try --mode raster");
  Workspace work(device);
  u32* addresses = work.array<u32>(families.count);
  device.for_each(families.count, [=](u32 i) { families.address_children(i, families.all[i], addresses); });
  WideTree tree(device, Layout::lanes, node_bytes, leaf_bytes);
  device.for_each(families.count, Writer{families, input, addresses, &tree});
  return tree;
}

}  // namespace twinlight
