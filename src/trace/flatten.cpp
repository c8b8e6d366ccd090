#include "trace/flatten.h"

#include "core/error.h"
#include "shading/element.h"

namespace twinlight {
namespace {

// With their pieces, more would overflow the numbers of the builder's nodes.
constexpr u32 kMostTriangles = 1 << 30;

// The triangles of one primitive of one object.
struct TriangleRun {
  u32 first_number, first_id;
};

// Numbers the triangles of some objects without gaps.
struct PlacedTriangles {
  const TriangleRun* runs;
  u32 run_count;
  u32 count;

  TL_INLINE u32 id_of(u32 number) const {
    const TriangleRun run =
        runs[find_interval(0, run_count, number, [&](u32 i) { return runs[i].first_number; })];
    return run.first_id + (number - run.first_number);
  }
};

PlacedTriangles number_triangles(Workspace& work, const DeviceScene& scene, std::span<const u32> objects) {
  const Scene& source = scene.source();
  std::vector<TriangleRun> runs;
  u32 count = 0;
  for (const u32 object : objects) {
    u32 id = scene.objects()[object].first_id;
    for (const Primitive& primitive : source.meshes[source.objects[object].mesh].primitives) {
      if (primitive.topology == Topology::triangles) {
        runs.push_back({count, id});
        count += primitive.element_count;
      }
      id += primitive.element_count;
    }
  }
  return {work.copy_of(runs), u32(runs.size()), count};
}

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
  const PlacedTriangles placed = number_triangles(work, scene, objects);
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

TriangleList mesh_triangles(Device& device, Workspace& work, const DeviceScene& scene, u32 object) {
  return list(device, work, scene, {&object, 1}, Space::mesh);
}

}  // namespace twinlight
