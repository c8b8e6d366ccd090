// Numbers the triangles of all objects, or of those with some kind of material, without gaps.
#pragma once

#include <numeric>

#include "shading/device_scene.h"

namespace twinlight {

/// The triangles of one primitive of one object.
struct TriangleRun {
  u32 first_number, first_id;
};

/// In the device's memory.
struct PlacedTriangles {
  const TriangleRun* runs;
  u32 run_count;
  u32 count;

  /// The id that a Hit on this triangle has. Ids rise with numbers.
  TL_INLINE u32 id_of(u32 number) const {
    const TriangleRun run =
        runs[find_interval(0, run_count, number, [&](u32 i) { return runs[i].first_number; })];
    return run.first_id + (number - run.first_number);
  }
};

inline std::vector<u32> all_objects(const DeviceScene& scene) {
  std::vector<u32> objects(scene.objects().size());
  std::iota(objects.begin(), objects.end(), 0);
  return objects;
}

/// Those for whose material `is_wanted` holds. The objects' numbers rise. The result lives as long as `work`.
template <class IsWanted>
PlacedTriangles list_triangles(Workspace& work, const DeviceScene& scene, std::span<const u32> objects,
                               IsWanted is_wanted) {
  const Scene& source = scene.source();
  std::vector<TriangleRun> runs;
  u32 count = 0;
  for (const u32 object : objects) {
    u32 id = scene.objects()[object].first_id;
    for (const Primitive& primitive : source.meshes[source.objects[object].mesh].primitives) {
      if (primitive.topology == Topology::triangles && is_wanted(source.materials[primitive.material])) {
        runs.push_back({count, id});
        count += primitive.element_count;
      }
      id += primitive.element_count;
    }
  }
  return {work.copy_of(runs), u32(runs.size()), count};
}

template <class IsWanted>
PlacedTriangles list_triangles(Workspace& work, const DeviceScene& scene, IsWanted is_wanted) {
  return list_triangles(work, scene, all_objects(scene), is_wanted);
}

}  // namespace twinlight
