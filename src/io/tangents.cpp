#include "io/tangents.h"

#include <meshoptimizer.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <numeric>
#include <set>

#include "core/error.h"
#include "io/allocate.h"
#include "io/limits.h"

namespace twinlight {
namespace {

struct Vertex {
  Vec3 position, normal;
  Vec2 uv;
};

// A primitive's vertices anew, with their tangents.
struct Remade {
  std::vector<u32> sources;  // the former number of each
  std::vector<u32> indices;
  std::vector<Vec4> tangents;
  bool keeps_vertices = true;
};

// A primitive may use few of the vertices that it shares with others.
Remade used_vertices(const Scene& scene, const Primitive& primitive) {
  const auto first = scene.indices.begin() + primitive.first_index;
  Remade made = {.indices = {first, first + i64(3) * primitive.element_count}};
  made.keeps_vertices = primitive.vertex_count <= made.indices.size();
  if (made.keeps_vertices) {
    made.sources.resize(primitive.vertex_count);
    std::iota(made.sources.begin(), made.sources.end(), 0);
    return made;
  }
  const std::set<u32> used(made.indices.begin(), made.indices.end());
  made.sources.assign(used.begin(), used.end());
  for (u32& index : made.indices)
    index = std::ranges::lower_bound(made.sources, index) - made.sources.begin();
  return made;
}

// What a face adds to each of its corners, weighted by the angle there.
struct FaceShares {
  Vec3 at_corner[3];
  float handedness;  // 0 if its UVs have no area
};

// In doubles, whose squares stay in range at any scale. Zero stays zero.
DVec3 direction_of(DVec3 v) { return v * (1 / std::sqrt(glm::dot(v, v) + 1e-300)); }

// The arc cosine is Abramowitz and Stegun's formula 4.4.45.
double angle_between(DVec3 a, DVec3 b) {
  const double cosine = glm::dot(a, b) / std::sqrt(glm::dot(a, a) * glm::dot(b, b) + 1e-300);
  const double x = std::min(std::abs(cosine), 1.0);
  const double acute = (((-0.0187293 * x + 0.074261) * x - 0.2121144) * x + 1.5707288) * std::sqrt(1 - x);
  return cosine < 0 ? kPi - acute : acute;
}

FaceShares shares_of(const std::array<Vertex, 3>& v) {
  const Vec2 uv1 = v[1].uv - v[0].uv, uv2 = v[2].uv - v[0].uv;
  const float area = cross(uv1, uv2), turn = area < 0 ? -1 : 1;
  const DVec3 edges[] = {v[1].position - v[0].position, v[2].position - v[1].position,
                         v[0].position - v[2].position};
  const DVec3 along_u = edges[0] * double(uv2.y * turn) + edges[2] * double(uv1.y * turn);
  FaceShares shares = {{}, area == 0 ? 0 : -turn};  // v runs down the picture
  for (int i = 0; i < 3; ++i) {
    const DVec3 normal = v[i].normal;
    const auto level = [&](DVec3 direction) { return direction - normal * glm::dot(normal, direction); };
    shares.at_corner[i] =
        direction_of(level(along_u)) * angle_between(level(edges[i]), level(-edges[(i + 2) % 3]));
  }
  return shares;
}

Remade with_tangents(const Scene& scene, const Primitive& primitive, const TextureSlot& slot) {
  Remade made = used_vertices(scene, primitive);
  const size_t count = made.sources.size();
  std::vector<Vertex> vertices;
  reserve_pages(vertices, count);
  for (const u32 source : made.sources) {
    const Vec2 uv = scene.uvs[primitive.first_uv[slot.uv_set] + source];
    // Adding 0 turns -0 into 0, so that equal vertices have equal bytes.
    vertices.push_back({scene.positions[primitive.first_position + source] + 0.0f,
                        direction_of(scene.normals[primitive.first_normal + source]) + 0.0,
                        slot.u_axis * uv.x + slot.v_axis * uv.y + 0.0f});
  }
  std::vector<u32> welded(count);
  size_t distinct = 0;
  const auto faces = std::make_unique_for_overwrite<FaceShares[]>(primitive.element_count);
  tbb::parallel_invoke(
      [&] {
        distinct = meshopt_generateVertexRemap(welded.data(), nullptr, count, vertices.data(), count,
                                               sizeof(Vertex));
      },
      [&] {
        tbb::parallel_for(size_t(0), size_t(primitive.element_count), [&](size_t i) {
          const u32* corners = &made.indices[3 * i];
          faces[i] = shares_of({vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]});
        });
      });

  // A vertex takes the handedness of its first face. Its twin serves the faces that have the other.
  std::vector<std::array<Vec3, 2>> sums(distinct, {Vec3(0), Vec3(0)});
  std::vector<u32> twins(count, kNone);
  made.tangents.assign(count, Vec4(0));
  for (size_t corner = 0; corner < made.indices.size(); ++corner) {
    const float handedness = faces[corner / 3].handedness;
    if (handedness == 0) continue;
    const u32 vertex = made.indices[corner];
    sums[welded[vertex]][handedness < 0] += faces[corner / 3].at_corner[corner % 3];
    if (made.tangents[vertex].w == 0) made.tangents[vertex].w = handedness;
    if (made.tangents[vertex].w == handedness) continue;
    if (twins[vertex] == kNone) {
      twins[vertex] = u32(made.sources.size());
      made.keeps_vertices = false;
      made.sources.push_back(made.sources[vertex]);
      welded.push_back(welded[vertex]);
      made.tangents.emplace_back(0, 0, 0, handedness);
    }
    made.indices[corner] = twins[vertex];
  }
  tbb::parallel_for(size_t(0), made.tangents.size(), [&](size_t i) {
    const bool is_left = made.tangents[i].w < 0;
    Vec3 tangent = direction_of(sums[welded[i]][is_left]);
    if (!(largest(abs_of(tangent)) > 0))
      tangent = Basis::around(direction_of(scene.normals[primitive.first_normal + made.sources[i]])).x;
    made.tangents[i] = {tangent, is_left ? -1 : 1};
  });
  return made;
}

template <class T>
u32 append(std::vector<T>& array, const std::vector<T>& more) {
  if (array.size() + more.size() >= kNone) throw FileError("with tangents, it has too many vertices");
  array.insert(array.end(), more.begin(), more.end());
  return u32(array.size() - more.size());
}

template <class T>
std::vector<T> picked(const T* values, const std::vector<u32>& sources, size_t width = 1) {
  std::vector<T> result;
  result.reserve(sources.size() * width);
  for (const u32 source : sources) std::copy_n(values + source * width, width, std::back_inserter(result));
  return result;
}

Primitive with_new_vertices(Primitive primitive, const Remade& made, Scene& scene) {
  const auto renew = [&](u32& first, auto& array) {
    if (first != kNone) first = append(array, picked(&array[first], made.sources));
  };
  renew(primitive.first_position, scene.positions);
  renew(primitive.first_normal, scene.normals);
  renew(primitive.first_color, scene.colors);
  for (u32& first : primitive.first_uv) renew(first, scene.uvs);
  primitive.first_index = append(scene.indices, made.indices);
  primitive.vertex_count = u32(made.sources.size());
  return primitive;
}

VertexRun run_for(const Primitive& primitive, const VertexRun& former, const std::vector<u32>& sources) {
  const auto renewed = [&](const auto& array) {
    return array.empty() ? array : picked(array.data(), sources, array.size() / former.vertex_count);
  };
  VertexRun run = {
      primitive.first_position, primitive.vertex_count, primitive.first_normal, primitive.first_tangent, {},
      renewed(former.pulls)};
  for (const MorphTarget& target : former.targets)
    run.targets.push_back({renewed(target.positions), renewed(target.normals)});
  return run;
}

// Primitives that differ only in their materials.
struct Job {
  std::vector<Primitive*> primitives;
  TextureSlot slot;
  Remade made;
};

std::vector<Job> find_jobs(Scene& scene) {
  std::vector<Job> jobs;
  std::map<std::pair<std::array<u32, 9>, std::array<float, 4>>, size_t> numbers;
  for (Mesh& mesh : scene.meshes)
    for (Primitive& p : mesh.primitives) {
      const Material& material = scene.materials[p.material];
      const TextureSlot& slot = material.tangent_slot();
      if ((slot.texture == kNone && material.anisotropy == 0) || p.topology != Topology::triangles ||
          p.first_tangent != kNone || p.first_normal == kNone || p.first_uv[slot.uv_set] == kNone)
        continue;
      const auto [entry, is_new] =
          numbers.try_emplace({{p.first_index, p.element_count, p.first_position, p.vertex_count,
                                p.first_normal, p.first_color, p.first_uv[0], p.first_uv[1], slot.uv_set},
                               {slot.u_axis.x, slot.u_axis.y, slot.v_axis.x, slot.v_axis.y}},
                              jobs.size());
      if (is_new) jobs.push_back({.slot = slot});
      jobs[entry->second].primitives.push_back(&p);
    }
  return jobs;
}

void drop_unused_runs(Scene& scene) {
  std::set<u32> used;
  for (const Mesh& mesh : scene.meshes)
    for (const Primitive& primitive : mesh.primitives) used.insert(primitive.first_position);
  for (Deformer& deformer : scene.rig.deformers)
    std::erase_if(deformer.runs, [&](const VertexRun& run) { return !used.contains(run.first_position); });
}

}  // namespace

void add_missing_tangents(Scene& scene) {
  std::vector<Job> jobs = find_jobs(scene);
  if (jobs.empty()) return;
  // Each way to turn a normal map needs tangents of its own, however much the primitives share.
  double corners = 0;
  for (const Job& job : jobs)
    corners += max_of(3.0 * job.primitives[0]->element_count, 1.0 * job.primitives[0]->vertex_count);
  check_decoded_bytes(corners * (sizeof(Vec4) + sizeof(u32)),
                      double(scene.indices.size() * sizeof(u32) + scene.positions.size() * sizeof(Vec3)),
                      "tangents");
  tbb::parallel_for_each(jobs,
                         [&](Job& job) { job.made = with_tangents(scene, *job.primitives[0], job.slot); });

  std::map<u32, std::pair<Deformer*, size_t>> runs;  // by their first position
  for (Deformer& deformer : scene.rig.deformers)
    for (size_t i = 0; i < deformer.runs.size(); ++i)
      if (deformer.runs[i].vertex_count > 0) runs[deformer.runs[i].first_position] = {&deformer, i};
  for (const Job& job : jobs) {
    Primitive shape = *job.primitives[0];
    const auto run = runs.find(shape.first_position);
    // Other primitives may share a run, but not these tangents.
    if (!job.made.keeps_vertices || run != runs.end()) shape = with_new_vertices(shape, job.made, scene);
    shape.first_tangent = append(scene.tangents, job.made.tangents);
    if (run != runs.end()) {
      const auto [deformer, number] = run->second;
      deformer->runs.push_back(run_for(shape, deformer->runs[number], job.made.sources));
    }
    for (Primitive* primitive : job.primitives) {
      shape.material = primitive->material;
      *primitive = shape;
    }
  }
  drop_unused_runs(scene);
}

}  // namespace twinlight
