#include "shading/vertex_mover.h"

#include <numeric>

#include "compute/reduce.h"
#include "core/error.h"

namespace twinlight {
namespace {

// Minima and maxima would skip a NaN, so it counts as infinite.
struct BoxOfPoint {
  const Vec3* points;

  TL_INLINE Box operator()(u32 i) const {
    const Vec3 point = points[i];
    const Vec3 size = abs_of(point);
    const bool is_finite = size.x < kInfinity && size.y < kInfinity && size.z < kInfinity;
    return is_finite ? Box{point, point} : Box{Vec3(0), Vec3(kInfinity)};
  }
};

Box checked_box(Device& device, const Vec3* points, u32 count, const char* name) {
  const Box box = merged_boxes(device, count, BoxOfPoint{points});
  if (count > 0 && !(max_of(largest(abs_of(box.low)), largest(abs_of(box.high))) < kInfinity))
    throw UsageError(std::string(name) + ": some are NaN or infinite");
  return box;
}

// Each triangle counts by its area. Gathering gives the same bits in every run, which atomic sums would not.
struct SmoothNormal {
  SceneView scene;
  const u32 *starts, *elements;
  float scale;  // keeps areas within the range of a float
  Vec3* normals;

  TL_INLINE void operator()(u32 vertex) const {
    if (starts[vertex] == starts[vertex + 1]) return;  // points and lines keep theirs
    Vec3 sum(0);
    for (u32 i = starts[vertex]; i < starts[vertex + 1]; ++i) {
      const Corners corners = scene.elements[elements[i]];
      const auto edge = [&](int c) {
        return (scene.positions[corners.vertices[c]] - scene.positions[corners.vertices[0]]) * scale;
      };
      sum += cross(edge(1), edge(2));
    }
    normals[vertex] = sum * (1 / max_of(length(sum), 1e-30f));
  }
};

struct ShareNormal {
  const u32* twins;
  Vec3* normals;

  TL_INLINE void operator()(u32 vertex) const {
    if (twins[vertex] != vertex) normals[vertex] = normals[twins[vertex]];
  }
};

}  // namespace

VertexMover::Fans::Fans(Device& device, const DeviceScene& scene, u32 mesh) {
  const Scene& source = scene.source();
  const LooseVertices& loose = source.meshes[mesh].loose.value();
  const auto for_each_corner = [&](auto visit) {
    u32 element = scene.meshes()[mesh].first_element;
    for (const Primitive& p : source.meshes[mesh].primitives) {
      for (size_t i = 0; p.topology == Topology::triangles && i < size_t(3) * p.element_count; ++i)
        visit(loose.twins[p.first_position - loose.first_position + source.indices[p.first_index + i]],
              element + u32(i / 3));
      element += p.element_count;
    }
  };
  std::vector<u32> firsts(loose.count + 1);
  for_each_corner([&](u32 vertex, u32 /*element*/) { ++firsts[vertex]; });
  std::inclusive_scan(firsts.begin(), firsts.end(), firsts.begin());
  std::vector<u32> around(firsts.back());
  for_each_corner([&](u32 vertex, u32 element) { around[--firsts[vertex]] = element; });
  twins.assign(device, loose.twins);
  starts.assign(device, firsts);
  elements.assign(device, around);
}

void VertexMover::move(Device& device, DeviceScene& scene, u32 mesh, const Vec3* positions,
                       const Vec3* normals) {
  const LooseVertices& loose = scene.source().meshes[mesh].loose.value();
  positions = positions_.reach(device, {positions, loose.count});
  const Box box = checked_box(device, positions, loose.count, "vertices");
  if (normals) {
    normals = normals_.reach(device, {normals, loose.count});
    checked_box(device, normals, loose.count, "normals");
    with_old_normals_.erase(mesh);
  } else if (loose.first_normal != kNone) {
    with_old_normals_.insert(mesh);
  }
  scene.move_vertices(device, mesh, positions, normals, box);
}

void VertexMover::renew_normals(Device& device, const DeviceScene& scene) {
  for (const u32 mesh : with_old_normals_) {
    const LooseVertices& loose = scene.source().meshes[mesh].loose.value();
    const Fans& fans = fans_.try_emplace(mesh, device, scene, mesh).first->second;
    Vec3* normals = const_cast<Vec3*>(scene.view().normals) + loose.first_normal;
    device.for_each(loose.count,
                    SmoothNormal{scene.view(), fans.starts.data(), fans.elements.data(),
                                 1 / max_of(largest(scene.meshes()[mesh].box.size()), 1e-30f), normals});
    device.for_each(loose.count, ShareNormal{fans.twins.data(), normals});
  }
  with_old_normals_.clear();
}

}  // namespace twinlight
