#include "raster/clusters/clusters.h"

#include <numeric>

#include "compute/atomic.h"
#include "compute/sort.h"
#include "raster/clusters/fit.h"

#ifdef __CUDACC__
#include "raster/clusters/cuda_team.cuh"
#else
#include "raster/clusters/cpu_team.h"
#endif

namespace twinlight {
namespace {

constexpr int kCurveBits = 13;  // for each axis
constexpr int kSizeBits = 16;   // of a cluster's fine_limit, for sorting

// One warp draws a fine cluster, and must not still be at it when the others have finished. A fragment that
// needs a test takes several times as long as an opaque one.
constexpr float kFineSideIfOpaque = 64, kFineSideIfTested = 20;

TL_INLINE float fine_side_of(u32 group) {
  return group % kSolidities == u32(Solidity::opaque) ? kFineSideIfOpaque : kFineSideIfTested;
}

TL_INLINE void widen(GroupBounds& group, const ClusterBounds& cluster) {
  const auto raise = [](float& target, float value) {
    u32& bits = reinterpret_cast<u32&>(target);
    if (atomic_load(bits) < bits_of(value)) atomic_max(bits, bits_of(value));
  };
  raise(group.sphere.radius,
        (length(cluster.sphere.center - group.sphere.center) + cluster.sphere.radius) * kSlack);
  raise(group.largest_grain, kSlack / cluster.fine_limit);
}

struct Plan {
  std::vector<UnitCube> cubes;  // for each primitive
  std::vector<Chunk> chunks;
  std::vector<GroupBounds> groups;
  u32 element_count = 0, patch_count = 0;

  explicit Plan(const DeviceScene& scene) {
    for (u32 mesh = 0; mesh < scene.meshes().size(); ++mesh) {
      const MeshRange& range = scene.meshes()[mesh];
      groups.insert(groups.end(), kSolidities, {{range.box.center(), 0}, 0});
      for (const Primitive& primitive : scene.source().meshes[mesh].primitives) {
        const Material& material = scene.source().materials[primitive.material];
        cubes.push_back(UnitCube::around(range.box));
        const u32 triangles = primitive.topology == Topology::triangles ? primitive.element_count : 0;
        for (u32 done = 0; done < triangles; done += kChunkTriangles) {
          chunks.push_back({cubes.back(), element_count + done,
                            min_of<u32>(triangles - done, kChunkTriangles), patch_count, range.first_element,
                            Clusters::group_index(mesh, solidity_of(material)), material.double_sided,
                            scene.source().meshes[mesh].loose.has_value()});
          patch_count += chunks.back().most_patches();
        }
        element_count += primitive.element_count;
      }
    }
  }
};

// By primitive, then by the Morton code of the earliest corner. Unlike the centroid's, that keeps fans
// together, so chunks have smoother rims.
struct CodeElement {
  Carving carving;
  const UnitCube* cubes;
  u64* codes;
  u32* order;

  TL_INLINE void operator()(u32 element) const {
    const u32 primitive = carving.elements[element].primitive;
    u64 earliest = ~u64(0);
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 at = cubes[primitive](carving.position(element, corner));
      const auto spread = [](float x) { return spread_by_three(u32(saturate(x) * ((1 << kCurveBits) - 1))); };
      earliest = min_of(earliest, spread(at.x) << 2 | spread(at.y) << 1 | spread(at.z));
    }
    codes[element] = u64(primitive) << 3 * kCurveBits | earliest;
    order[element] = element;
  }
};

struct CarveChunk {
  Carving carving;
  const u32* sorted;
  u32* group_sizes;

  TL_INLINE void operator()(u32 chunk, auto& team, Carver& carver) const {
    const u32 patches = carver.carve(team, carving, sorted, chunk);
    team.for_each(1, [&](int) { atomic_add(group_sizes[carving.chunks[chunk].group], patches); });
  }
};

// Also gives each patch its place in the order: by group, then by size, with unused patches last.
struct FitPatch {
  Carving carving;
  ClusterBounds* bounds;
  GroupBounds* groups;
  u32 group_count;
  u64* codes;
  u32* order;

  TL_INLINE void operator()(u32 index, auto& team, Fitter& fitter) const {
    const Patch patch = carving.patches[index];
    const u32 group = patch.count ? carving.chunks[patch.chunk].group : group_count;
    ClusterBounds fitted = {};
    if (patch.count > 0) {
      gather_cluster(team, carving, patch, fitter.cluster());
      fitted.first_number = patch.first;
      fitted.is_double_sided = carving.chunks[patch.chunk].is_double_sided;
      fitted = fitter.fit(team, fitted, fine_side_of(group));
    }
    team.for_each(1, [&](int) {
      codes[index] = u64(group) << kSizeBits | bits_of(fitted.fine_limit) >> (31 - kSizeBits);
      order[index] = index;
      if (patch.count == 0) return;
      bounds[index] = fitted;
      widen(groups[group], fitted);
    });
  }
};

struct WriteCluster {
  struct NoScratch {};

  Carving carving;
  const u32* order;
  const ClusterBounds* unsorted_bounds;
  Cluster* clusters;
  ClusterBounds* bounds;

  TL_INLINE void operator()(u32 index, auto& team, NoScratch& /*scratch*/) const {
    gather_cluster(team, carving, carving.patches[order[index]], clusters[index]);
    team.for_each(1, [&](int) { bounds[index] = unsorted_bounds[order[index]]; });
  }
};

// Where each vertex of a cluster of a loose mesh lies in SceneView::positions.
struct FindVertices {
  ClusterView clusters;
  u32 first_cluster;
  const Corners* mesh_elements;
  u32* vertices;

  TL_INLINE void operator()(u32 index) const {
    const Cluster& cluster = clusters.clusters[first_cluster + index];
    const u32* numbers = clusters.numbers + clusters.bounds[first_cluster + index].first_number;
    u32* own = vertices + size_t(index) * kClusterVertices;
    for (int v = 0; v < kClusterVertices; ++v) own[v] = mesh_elements[numbers[0]].vertices[0];
    for (int t = 0; t < kClusterTriangles && !is_spare(cluster.triangles[t], t); ++t)
      for (int c = 0; c < 3; ++c)
        own[corner_of(cluster.triangles[t], c)] = mesh_elements[numbers[t]].vertices[c];
  }
};

// The group's bounds only ever grow, which at worst costs a search for coarse clusters.
struct RefitCluster {
  const Vec3* positions;
  const u32* vertices;
  Cluster* clusters;
  ClusterBounds* bounds;
  GroupBounds* group;
  float fine_side;

  TL_INLINE void operator()(u32 index, auto& team, Fitter& fitter) const {
    Cluster &stored = clusters[index], &own = fitter.cluster();
    team.for_each(kClusterVertices, [&](int v) {
      const Vec3 position = positions[vertices[size_t(index) * kClusterVertices + v]];
      own.positions.set(v, position);
      stored.positions.set(v, position);
    });
    team.for_each(kClusterTriangles, [&](int t) { own.triangles[t] = stored.triangles[t]; });
    const ClusterBounds fitted = fitter.fit(team, bounds[index], fine_side);
    team.for_each(1, [&](int) {
      bounds[index] = fitted;
      widen(*group, fitted);
    });
  }
};

}  // namespace

Clusters::Clusters(Device& device, const DeviceScene& scene) {
  const Plan plan(scene);
  const u32 group_count = u32(plan.groups.size());
  group_starts_.resize(group_count + 1);
  if (plan.chunks.empty()) return;

  Workspace work(device);
  Buffer<Patch> patches(device, plan.patch_count);
  Buffer<u32> group_sizes(device, group_count);
  patches.fill_bytes(0);
  group_sizes.fill_bytes(0);
  numbers_ = Buffer<u32>(device, plan.element_count);
  const Carving carving = {scene.view().elements,     scene.view().positions,
                           work.copy_of(plan.chunks), patches.data(),
                           numbers_.data(),           work.array<u32>(plan.element_count)};

  Buffer<u64> codes(device, plan.element_count);
  Buffer<u32> order(device, plan.element_count);
  device.for_each(plan.element_count,
                  CodeElement{carving, work.copy_of(plan.cubes), codes.data(), order.data()});
  sort_pairs(device, codes, order, 3 * kCurveBits + int(std::bit_width(plan.cubes.size() - 1)));
  for_each_team<LargeTeam<kChunkTriangles>, Carver>(device, u32(plan.chunks.size()),
                                                    CarveChunk{carving, order.data(), group_sizes.data()});

  codes = Buffer<u64>(device, plan.patch_count);
  order = Buffer<u32>(device, plan.patch_count);
  group_bounds_ = Buffer<GroupBounds>(device, plan.groups);
  auto* unsorted_bounds = work.array<ClusterBounds>(plan.patch_count);
  for_each_team<SmallTeam, Fitter>(
      device, plan.patch_count,
      FitPatch{carving, unsorted_bounds, group_bounds_.data(), group_count, codes.data(), order.data()});
  sort_pairs(device, codes, order, kSizeBits + int(std::bit_width(group_count)));

  const std::vector<u32> sizes = group_sizes.download();
  std::inclusive_scan(sizes.begin(), sizes.end(), group_starts_.begin() + 1);
  clusters_ = Buffer<Cluster>(device, group_starts_.back());
  bounds_ = Buffer<ClusterBounds>(device, group_starts_.back());
  for_each_team<SmallTeam, WriteCluster::NoScratch>(
      device, group_starts_.back(),
      WriteCluster{carving, order.data(), unsorted_bounds, clusters_.data(), bounds_.data()});
}

void Clusters::refit(Device& device, const DeviceScene& scene, u32 mesh) {
  for (int solidity = 0; solidity < kSolidities; ++solidity) {
    const auto [index, first, count] = group(mesh, Solidity(solidity));
    if (count == 0) continue;
    Buffer<u32>& vertices = vertices_of_groups_[index];
    if (vertices.empty())
      device.for_each(count,
                      FindVertices{view(), first, scene.view().elements + scene.meshes()[mesh].first_element,
                                   vertices.reserve(device, size_t(count) * kClusterVertices)});
    for_each_team<SmallTeam, Fitter>(
        device, count,
        RefitCluster{scene.view().positions, vertices.data(), clusters_.data() + first,
                     bounds_.data() + first, group_bounds_.data() + index, fine_side_of(index)});
  }
}

}  // namespace twinlight
