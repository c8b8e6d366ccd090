#include "trace/flatten.h"

#include "core/error.h"
#include "shading/element.h"
#include "trace/placed_triangles.h"

namespace twinlight {
namespace {

// With their pieces, more would overflow the numbers of the builder's nodes.
constexpr u32 kMostTriangles = 1 << 30;

enum class Space : u8 { world, mesh };

TL_INLINE u32 flags_of(const Material& material, bool is_mirrored) {
  u32 flags = material.alpha_mode == AlphaMode::opaque ? 0 : TriangleLabel::kHasAlphaTest;
  if (material.is_glass()) flags |= TriangleLabel::kIsGlass;
  if (!material.double_sided)
    flags |= is_mirrored ? TriangleLabel::kHiddenFromFront : TriangleLabel::kHiddenFromBack;
  return flags;
}

struct ListTriangle {
  SceneView scene;
  PlacedTriangles placed;
  Space space;
  Triangle* triangles;
  TriangleLabel* labels;

  TL_INLINE void operator()(u32 number) const {
    const u32 id = placed.id_of(number);
    const Element element(scene, id);
    const Material& material = scene.materials[element.primitive(scene).material];
    if (space == Space::mesh) {
      for (int i = 0; i < 3; ++i) triangles[number].v[i] = scene.positions[element.vertices[i]];
      labels[number] = {element.number, flags_of(material, false)};
      return;
    }
    const Triangle triangle = element.in_world(scene);
    const Vec3 sum = abs_of(triangle.v[0]) + abs_of(triangle.v[1]) + abs_of(triangle.v[2]);
    const bool is_finite = sum.x + sum.y + sum.z < kInfinity;  // placing a mesh can overflow
    triangles[number] = is_finite ? triangle : Triangle{{Vec3(0), Vec3(0), Vec3(0)}};
    labels[number] = {id, flags_of(material, scene.objects[element.object].is_mirrored)};
  }
};

TriangleList list(Device& device, Workspace& work, const DeviceScene& scene, std::span<const u32> objects,
                  Space space) {
  const PlacedTriangles placed = list_triangles(work, scene, objects, [](const Material&) { return true; });
  if (placed.count > kMostTriangles)
    throw DeviceError("the scene needs a ray tree of " + std::to_string(placed.count) +
                      " triangles, and one holds " + std::to_string(kMostTriangles) +
                      " at most; try --mode raster");
  const ListTriangle step = {scene.view(), placed, space, work.array<Triangle>(placed.count),
                             work.array<TriangleLabel>(placed.count)};
  device.for_each(placed.count, step);
  return {step.triangles, step.labels, placed.count};
}

}  // namespace

TriangleList flatten(Device& device, Workspace& work, const DeviceScene& scene,
                     std::span<const u32> objects) {
  return list(device, work, scene, objects, Space::world);
}

TriangleList flatten(Device& device, Workspace& work, const DeviceScene& scene) {
  return flatten(device, work, scene, all_objects(scene));
}

TriangleList mesh_triangles(Device& device, Workspace& work, const DeviceScene& scene, u32 object) {
  return list(device, work, scene, {&object, 1}, Space::mesh);
}

}  // namespace twinlight
