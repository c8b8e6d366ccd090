// Triangles and rays for the tests of the tree.
#pragma once

#include <algorithm>
#include <random>

#include "bvh/build.h"
#include "bvh/compressed/traversal.h"
#include "bvh/trace_rays.h"
#include "kernels/test_device.h"

namespace twinlight::test {

struct Soup {
  std::vector<Triangle> triangles;
  std::vector<TriangleLabel> labels;

  void add(Triangle triangle, u32 flags = 0) {
    // Ids fall and have gaps, so that they cannot be mistaken for places.
    labels.push_back({4000000000u - 3 * u32(triangles.size()), flags});
    triangles.push_back(triangle);
  }
  WideTree build(Device& device, BuildOptions options, Layout layout = kOwnLayout) const {
    options.layout = layout;
    Workspace work(device);
    return build_tree(device, {work.copy_of(triangles), work.copy_of(labels), u32(labels.size())}, options);
  }
};

/// The cube from -1 to 1 with n x n squares on each face, and each vertex moved by `warp`.
template <class Warp>
Soup warped_cube(int n, Warp warp) {
  Soup soup;
  for (int face = 0; face < 6; ++face) {
    const auto vertex = [&](int i, int j) {
      Vec3 point(face < 3 ? -1.0f : 1.0f);
      point[(face + 1) % 3] = float(2 * i - n) / float(n);
      point[(face + 2) % 3] = float(2 * j - n) / float(n);
      return warp(point);
    };
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) {
        soup.add({{vertex(i, j), vertex(i + 1, j), vertex(i + 1, j + 1)}});
        soup.add({{vertex(i, j), vertex(i + 1, j + 1), vertex(i, j + 1)}});
      }
  }
  return soup;
}

inline Vec3 bumpy(Vec3 p) { return unit(p) * (1 + 0.1f * sinf(19 * p.x) * sinf(23 * p.y + 17 * p.z)); }

inline Vec3 in_cube(std::mt19937& random) {
  std::uniform_real_distribution<float> coordinate(-1, 1);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

/// From near `center`, in turn at a vertex, at a point of an edge, along an axis, and anywhere.
inline std::vector<Ray> probes(const Soup& soup, Vec3 center, float room, u32 count) {
  std::mt19937 random(count);
  std::vector<Ray> rays;
  for (u32 i = 0; i < count; ++i) {
    const Vec3 origin = i % 5 == 0 ? center : center + in_cube(random) * room;
    const Triangle& aim = soup.triangles[random() % soup.triangles.size()];
    const Vec3 a = aim.v[i % 3], b = aim.v[(i + 1) % 3];
    const Vec3 directions[] = {a - origin, lerp(a, b, fabsf(in_cube(random).x)) - origin,
                               with_component(Vec3(0), int(i % 3), i & 4 ? 1 : -1), in_cube(random)};
    rays.push_back({origin, kInfinity, directions[i % 4], i});
  }
  return rays;
}

struct HalfSolid {
  TL_INLINE bool operator()(u32 ray_index, Hit hit) const { return (hit.u > hit.v) == (ray_index % 2 == 0); }
};

inline bool same(Hit a, Hit b) { return a.t == b.t && a.u == b.u && a.v == b.v && a.id == b.id; }

/// Those that this device can build.
inline std::vector<Layout> layouts() {
  return Device::kIsGpu ? std::vector{Layout::compressed} : std::vector{Layout::lanes, Layout::compressed};
}

template <Query kQuery>
struct WalkOneRay {
  RayJob<kQuery, StoreHit, HalfSolid> job;
  Layout layout;

  TL_INLINE void operator()(u32 i) const {
    const Ray ray = job.rays[i];
    job.finish(i, layout == kOwnLayout ? trace_ray<kQuery>(job.tree, ray, i, job.is_solid)
                                       : walk_compressed<kQuery>(job.tree, ray, i, job.is_solid));
  }
};

/// Traces with every scheduler that there is for the layout, which must agree.
template <Query kQuery>
std::vector<Hit> trace(Device& device, const WideTree& tree, const std::vector<Ray>& rays,
                       const Instance* instances = nullptr) {
  const auto count = u32(rays.size());
  Workspace work(device);
  Buffer<Hit> hits(device, count);
  const RayJob<kQuery, StoreHit, HalfSolid> job = {tree.view(instances), work.copy_of(rays), {hits.data()}};
  device.for_each(count, WalkOneRay<kQuery>{job, tree.layout});
  std::vector<Hit> alone = hits.download();
  if (tree.layout != kOwnLayout) return alone;
  hits.fill_bytes(0x7f);
  trace_coherent(device, job, count);
  CHECK(std::ranges::equal(alone, hits.download(), same));
  hits.fill_bytes(0x7f);
  trace_incoherent(device, job, work.copy_of(std::vector{count}));
  CHECK(std::ranges::equal(alone, hits.download(), same));
  return alone;
}

inline Soup scattered_triangles(u32 count) {
  std::mt19937 random(count);
  Soup soup;
  for (u32 i = 0; i < count; ++i) {
    const Vec3 corner = in_cube(random);
    const float size = i % 50 == 0 ? 1.0f : 0.1f;
    soup.add({{corner, corner + in_cube(random) * size, corner + in_cube(random) * size}}, i % 8);
  }
  return soup;
}

inline Hit brute_force(const Soup& soup, const Ray& ray, Query query) {
  const TriangleTest test(ray, safe_inverse(ray.direction));
  Hit hit = {ray.t_max, 0, 0, kNone};
  for (size_t i = 0; i < soup.triangles.size(); ++i) {
    const u32 flags = soup.labels[i].flags;
    test.improve(PackedTriangle::from(soup.triangles[i], soup.labels[i]), hit, [&](Hit candidate, bool) {
      const bool is_back = dot(soup.triangles[i].normal(), ray.direction) > 0;
      const u32 hidden = is_back ? TriangleLabel::kHiddenFromBack : TriangleLabel::kHiddenFromFront;
      if (query == Query::visible && flags & hidden) return false;
      return !(flags & TriangleLabel::kHasAlphaTest) || HalfSolid()(ray.tag, candidate);
    });
  }
  return hit;
}

/// Of all three queries, for which brute force gave `closest` and `visible`.
inline int count_wrong(Device& device, const WideTree& tree, const std::vector<Ray>& rays,
                       const std::vector<Hit>& closest, const std::vector<Hit>& visible,
                       const Instance* instances = nullptr) {
  const auto found_visible = trace<Query::visible>(device, tree, rays, instances);
  const auto found_closest = trace<Query::closest>(device, tree, rays, instances);
  const auto found_any = trace<Query::any>(device, tree, rays, instances);
  int wrong = 0;
  for (size_t i = 0; i < rays.size(); ++i)
    wrong += !same(found_closest[i], closest[i]) || !same(found_visible[i], visible[i]) ||
             (found_any[i].id == kNone) != (closest[i].id == kNone);
  return wrong;
}

inline std::vector<Hit> brute_force(const Soup& soup, const std::vector<Ray>& rays, Query query) {
  std::vector<Hit> hits;
  for (const Ray& ray : rays) hits.push_back(brute_force(soup, ray, query));
  return hits;
}

}  // namespace twinlight::test
