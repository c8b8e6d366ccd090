#include "trace/scene_tree.h"

#include <algorithm>

#include "core/error.h"
#include "shading/element.h"
#include "trace/placed_triangles.h"

namespace twinlight {
namespace {

// With their pieces, more would overflow the numbers of the builder's nodes.
constexpr u32 kMostTriangles = 1 << 30;

struct FlattenTriangle {
  SceneView scene;
  PlacedTriangles placed;
  Triangle* triangles;
  TriangleLabel* labels;

  TL_INLINE void operator()(u32 number) const {
    const u32 id = placed.id_of(number);
    const Element element(scene, id);
    const Triangle triangle = element.in_world(scene);
    const Vec3 sum = abs_of(triangle.v[0]) + abs_of(triangle.v[1]) + abs_of(triangle.v[2]);
    const bool is_finite = sum.x + sum.y + sum.z < kInfinity;  // placing a mesh can overflow
    triangles[number] = is_finite ? triangle : Triangle{{Vec3(0), Vec3(0), Vec3(0)}};

    const Material& material = scene.materials[element.primitive(scene).material];
    u32 flags = material.alpha_mode == AlphaMode::opaque ? 0 : TriangleLabel::kHasAlphaTest;
    if (material.is_glass()) flags |= TriangleLabel::kIsGlass;
    if (!material.double_sided) {
      const bool is_mirrored = scene.objects[element.object].is_mirrored;
      flags |= is_mirrored ? TriangleLabel::kHiddenFromFront : TriangleLabel::kHiddenFromBack;
    }
    labels[number] = {id, flags};
  }
};

}  // namespace

TriangleList flatten(Device& device, Workspace& work, const DeviceScene& scene) {
  const PlacedTriangles placed = list_triangles(work, scene, [](const Material&) { return true; });
  if (placed.count > kMostTriangles)
    throw DeviceError("the scene places " + std::to_string(placed.count) +
                      " triangles, and --mode path takes " + std::to_string(kMostTriangles) +
                      " at most; try --mode raster");
  const FlattenTriangle step = {scene.view(), placed, work.array<Triangle>(placed.count),
                                work.array<TriangleLabel>(placed.count)};
  device.for_each(placed.count, step);
  return {step.triangles, step.labels, placed.count};
}

void SceneTree::prepare(Device& device, const DeviceScene& scene, double expected_rays) {
  if (!tree_.nodes.empty() && (is_best_ || !repays_best_build(expected_rays, triangle_count_))) return;
  tree_ = {};
  Workspace work(device);
  const TriangleList input = flatten(device, work, scene);
  triangle_count_ = input.count;
  is_best_ = repays_best_build(expected_rays, input.count);
  tree_ = build_tree(device, input, is_best_ ? kBestBuild : kFastBuild);
  has_alpha_tests_ = std::ranges::any_of(scene.source().materials,
                                         [](const Material& m) { return m.alpha_mode != AlphaMode::opaque; });
}

}  // namespace twinlight
