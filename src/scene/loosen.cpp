#include "scene/loosen.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/error.h"

namespace twinlight {
namespace {

std::vector<u32> find_twins(std::span<const Vec3> positions, std::span<const Vec3> normals) {
  const auto key_of = [&](u32 i) {
    const Vec3 p = positions[i], n = normals[i];
    return std::array{p.x, p.y, p.z, n.x, n.y, n.z};
  };
  std::vector<u32> order(positions.size()), twins(positions.size());
  std::iota(order.begin(), order.end(), 0);
  tbb::parallel_sort(order, [&](u32 a, u32 b) { return std::pair(key_of(a), a) < std::pair(key_of(b), b); });
  for (size_t i = 0; i < order.size(); ++i)
    twins[order[i]] = i > 0 && normals[order[i]] != Vec3(0) && key_of(order[i]) == key_of(order[i - 1])
                          ? twins[order[i - 1]]
                          : order[i];
  return twins;
}

}  // namespace

VertexOrder::VertexOrder(const Mesh& mesh) : mesh_(mesh) {
  std::map<std::array<u32, 3>, u32> known;
  for (const Primitive& p : mesh.primitives) {
    const auto [run, is_new] =
        known.emplace(std::array{p.first_position, p.vertex_count, p.first_normal}, count_);
    starts_.push_back(run->second);
    if (is_new) count_ += p.vertex_count;
  }
}

std::vector<Vec3> VertexOrder::positions(const Scene& scene) const {
  std::vector<Vec3> all(count_);
  for (size_t i = 0, end = 0; i < starts_.size(); ++i)
    if (const Primitive& p = mesh_.primitives[i]; starts_[i] == end) {
      std::copy_n(&scene.positions[p.first_position], p.vertex_count, &all[end]);
      end += p.vertex_count;
    }
  return all;
}

std::vector<u32> VertexOrder::triangles(const Scene& scene) const {
  std::vector<u32> all;
  for (size_t i = 0; i < starts_.size(); ++i)
    if (const Primitive& p = mesh_.primitives[i]; p.topology == Topology::triangles)
      for (const u32 index : std::span(&scene.indices[p.first_index], size_t(3) * p.element_count))
        all.push_back(starts_[i] + index);
  return all;
}

void loosen(Scene& scene, u32 object) {
  u32& number = scene.objects[object].mesh;
  const VertexOrder order(scene.meshes[number]);
  if (u64(max_of(scene.positions.size(), scene.normals.size())) + order.count() >= kNone)
    throw UsageError("the scene has too many vertices for more to be added");
  const std::vector<Vec3> positions = order.positions(scene);
  std::vector<Vec3> normals;
  Mesh mesh = scene.meshes[number];
  LooseVertices& loose = mesh.loose.emplace(LooseVertices{u32(scene.positions.size()), kNone, order.count()});
  for (size_t i = 0; i < mesh.primitives.size(); ++i) {
    Primitive& p = mesh.primitives[i];
    p.first_position = loose.first_position + order.start_of(i);
    p.first_tangent = kNone;
    if (p.first_normal == kNone) continue;
    normals.resize(order.count());
    loose.first_normal = u32(scene.normals.size());
    std::copy_n(&scene.normals[p.first_normal], p.vertex_count, &normals[order.start_of(i)]);
    p.first_normal = loose.first_normal + order.start_of(i);
  }
  if (!normals.empty()) loose.twins = find_twins(positions, normals);
  scene.positions.insert(scene.positions.end(), positions.begin(), positions.end());
  scene.normals.insert(scene.normals.end(), normals.begin(), normals.end());
  if (std::ranges::count(scene.objects, number, &Object::mesh) > 1) {
    number = u32(scene.meshes.size());
    scene.meshes.emplace_back();
  }
  scene.meshes[number] = std::move(mesh);
}

}  // namespace twinlight
