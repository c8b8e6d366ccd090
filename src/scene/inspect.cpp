#include "scene/inspect.h"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

namespace twinlight {
namespace {

constexpr i64 kMostInstancedCorners = 1 << 24;

// Visits every corner of a mesh on all cores, each thread adding to a copy of `empty` of its own.
template <class Total, class Add, class Merge>
Total over_corners(const Scene& scene, const Mesh& mesh, Total empty, Add add, Merge merge) {
  tbb::combinable<Total> totals([&] { return empty; });
  tbb::parallel_for_each(mesh.primitives, [&](const Primitive& primitive) {
    const tbb::blocked_range<size_t> corners(0, size_t(primitive.element_count) * int(primitive.topology),
                                             32768);
    tbb::parallel_for(corners, [&](const tbb::blocked_range<size_t>& range) {
      Total own = totals.local();
      for (size_t i = range.begin(); i < range.end(); ++i)
        add(own, scene.positions[primitive.first_position + scene.indices[primitive.first_index + i]]);
      totals.local() = own;
    });
  });
  return totals.combine(merge);
}

Bounds merged(Bounds a, const Bounds& b) {
  a.add(b);
  return a;
}

bool keeps_axes(const DMat4& m) {
  for (int row = 0; row < 3; ++row)
    if (int(m[0][row] != 0) + int(m[1][row] != 0) + int(m[2][row] != 0) > 1) return false;
  return true;
}

// Whether it holds for the material of any placed triangle.
bool any_placed(const Scene& scene, bool (*holds)(const Material&)) {
  for (const Object& object : scene.objects)
    for (const Primitive& primitive : scene.meshes[object.mesh].primitives)
      if (primitive.topology == Topology::triangles && primitive.element_count > 0 &&
          holds(scene.materials[primitive.material]))
        return true;
  return false;
}

}  // namespace

Bounds around_corners(const Box& box, const DMat4& to_world) {
  Bounds bounds;
  for (int i = 0; i < 8 && !box.is_empty(); ++i) bounds.add(to_world * DVec4(box.corner(i), 1));
  return bounds;
}

std::vector<Box> mesh_boxes(const Scene& scene) {
  std::vector<Box> boxes(scene.meshes.size());
  tbb::parallel_for(size_t(0), boxes.size(), [&](size_t i) {
    boxes[i] = over_corners(
        scene, scene.meshes[i], Box::empty(), [](Box& box, Vec3 p) { box = merge(box, p); },
        [](Box a, Box b) { return merge(a, b); });
  });
  return boxes;
}

Bounds world_bounds(const Scene& scene, const DMat4& from_world) {
  const std::vector<Box> boxes = mesh_boxes(scene);
  Bounds bounds;
  i64 corners_left = i64(scene.indices.size()) + kMostInstancedCorners;
  for (const Object& object : scene.objects) {
    if (object.is_hidden()) continue;
    const DMat4 placement = from_world * object.to_world;
    const Bounds loose = merged(bounds, around_corners(boxes[object.mesh], placement));
    // Only a turned object that may reach beyond the others needs its vertices looked at.
    if (keeps_axes(placement) || corners_left < 0 || (loose.low == bounds.low && loose.high == bounds.high)) {
      bounds = loose;
      continue;
    }
    for (const Primitive& primitive : scene.meshes[object.mesh].primitives)
      corners_left -= i64(primitive.element_count) * int(primitive.topology);
    const auto add = [&](Bounds& own, Vec3 p) { own.add(placement * DVec4(p, 1)); };
    bounds = merged(bounds, over_corners(scene, scene.meshes[object.mesh], Bounds(), add, merged));
  }
  return bounds;
}

u64 count_elements(const Scene& scene, Topology topology) {
  u64 count = 0;
  for (const Object& object : scene.objects)
    for (const Primitive& primitive : scene.meshes[object.mesh].primitives)
      if (primitive.topology == topology) count += primitive.element_count;
  return count;
}

bool has_emitters(const Scene& scene) {
  return any_placed(scene, [](const Material& material) { return material.glows(); });
}

bool has_lamps(const Scene& scene) {
  return any_placed(scene, [](const Material& material) {
    return material.glows() && (material.emission_texture.texture == kNone || largest(material.emission) > 1);
  });
}

}  // namespace twinlight
