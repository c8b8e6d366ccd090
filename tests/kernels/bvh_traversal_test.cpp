#include <algorithm>
#include <random>

#include "bvh/build.h"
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
  WideTree build(Device& device, BuildOptions options) const {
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

Vec3 bumpy(Vec3 p) { return unit(p) * (1 + 0.1f * sinf(19 * p.x) * sinf(23 * p.y + 17 * p.z)); }

Vec3 in_cube(std::mt19937& random) {
  std::uniform_real_distribution<float> coordinate(-1, 1);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

/// From near `center`, in turn at a vertex, at a point of an edge, along an axis, and anywhere.
std::vector<Ray> probes(const Soup& soup, Vec3 center, float room, u32 count) {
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

bool same(Hit a, Hit b) { return a.t == b.t && a.u == b.u && a.v == b.v && a.id == b.id; }

/// Traces with both schedulers, which must agree.
template <Query kQuery>
std::vector<Hit> trace(Device& device, const WideTree& tree, const std::vector<Ray>& rays) {
  Workspace work(device);
  Buffer<Hit> hits(device, rays.size());
  const RayJob<kQuery, StoreHit, HalfSolid> job = {tree.view(), work.copy_of(rays), {hits.data()}};
  trace_coherent(device, job, u32(rays.size()));
  const std::vector<Hit> first = hits.download();
  hits.fill_bytes(0x7f);
  trace_incoherent(device, job, work.copy_of(std::vector{u32(rays.size())}));
  CHECK(std::ranges::equal(first, hits.download(), same));
  return first;
}

Hit brute_force(const Soup& soup, const Ray& ray, Query query) {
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

void check_against_brute_force(const Soup& soup, BuildOptions options, float room = 1) {
  Device device = make_device();
  const WideTree tree = soup.build(device, options);
  std::vector<Ray> rays = probes(soup, Vec3(0), room, 1500);
  for (size_t i = 0; i < rays.size(); i += 7) rays[i].t_max = 0.7f;
  const auto visible = trace<Query::visible>(device, tree, rays);
  const auto closest = trace<Query::closest>(device, tree, rays);
  const auto any = trace<Query::any>(device, tree, rays);
  int wrong = 0;
  for (const Ray& ray : rays) {
    const Hit expected = brute_force(soup, ray, Query::closest);
    wrong += !(same(closest[ray.tag], expected) && (any[ray.tag].id == kNone) == (expected.id == kNone) &&
               same(visible[ray.tag], brute_force(soup, ray, Query::visible)));
  }
  CHECK(wrong == 0);
}

Soup scattered_triangles(u32 count) {
  std::mt19937 random(count);
  Soup soup;
  for (u32 i = 0; i < count; ++i) {
    const Vec3 corner = in_cube(random);
    const float size = i % 50 == 0 ? 1.0f : 0.1f;
    soup.add({{corner, corner + in_cube(random) * size, corner + in_cube(random) * size}}, i % 8);
  }
  return soup;
}

TEST_CASE("a ray meets a triangle where the closed form says") {
  Device device = make_device();
  Soup soup;
  soup.add({{{0, 0, -2}, {4, 0, -2}, {0, 2, -2}}}, TriangleLabel::kHiddenFromBack);
  const WideTree tree = soup.build(device, kFastBuild);
  const auto hits =
      trace<Query::visible>(device, tree, {{{1, 1, 0}, 2, {0, 0, -1}}, {{1, 1, -3}, kInfinity, {0, 0, 1}}});
  CHECK(same(hits[0], Hit{2, 0.25f, 0.5f, soup.labels[0].id}));
  CHECK(hits[1].id == kNone);
}

TEST_CASE("an empty tree is missed") {
  Device device = make_device();
  const WideTree tree = Soup().build(device, kBestBuild);
  CHECK(trace<Query::closest>(device, tree, {{Vec3(0), kInfinity, {0, 0, 1}}})[0].id == kNone);
}

TEST_CASE("every kind of tree finds what brute force finds") {
  for (const u32 count : {1, 2, 3, 33, 1000})
    for (const BuildOptions options : {kFastBuild, BuildOptions{3, 3}, BuildOptions{.depth_limit = 0}}) {
      CAPTURE(count);
      check_against_brute_force(scattered_triangles(count), options);
    }
}

TEST_CASE("coincident, degenerate and nested triangles") {
  const Triangle one = {{{-1, -1, 1}, {1, -1, 1}, {0, 1, 2}}};
  Soup copies, points, mixed = scattered_triangles(100), nested;
  for (int i = 0; i < 300; ++i) {
    copies.add(one);
    points.add({{one.v[0], one.v[0], one.v[0]}});
    mixed.add({{one.v[0], one.v[i % 3], one.v[0]}});
    const float size = powf(1.05f, float(i));
    nested.add({{{size, 0, 0}, {0, size, 0}, {0, 0, size}}});
  }
  for (const Soup& soup : {copies, points, mixed, nested}) check_against_brute_force(soup, kBestBuild);
}

TEST_CASE("a tiny detailed object in a vast scene") {
  Soup soup = warped_cube(12, [](Vec3 p) { return bumpy(p) * 1e-3f; });
  soup.add({{{-1e5f, -1, -1e5f}, {1e5f, -1, -1e5f}, {0, -1, 1e5f}}});
  check_against_brute_force(soup, kFastBuild, 2e-3f);
}

TEST_CASE("no ray leaves a closed mesh") {
  Device device = make_device();
  const auto leaks = [&](const Soup& soup, Vec3 center, float room) {
    const WideTree tree = soup.build(device, {3, 2});
    int count = 0;
    for (const Hit& hit : trace<Query::closest>(device, tree, probes(soup, center, room, 40000)))
      count += hit.id == kNone;
    return count;
  };
  const Vec3 zero(0), far_away = {3000, -5000, 700};
  const auto slanted = [](Vec3 p) {
    return Vec3(1, 0.9f, 0.8f) * (300 * p.x * fabsf(p.x)) + Vec3(p.z, p.y, -p.y - p.z);
  };
  CHECK(leaks(warped_cube(24, bumpy), zero, 0.5f) == 0);
  CHECK(leaks(warped_cube(24, [&](Vec3 p) { return bumpy(p) + far_away; }), far_away, 0.5f) == 0);
  CHECK(leaks(warped_cube(24, [](Vec3 p) { return bumpy(p) * 1e-6f; }), zero, 0.5e-6f) == 0);
  CHECK(leaks(warped_cube(20, [](Vec3 p) { return p * abs_of(p * p * p); }), zero, 0.99f) == 0);
  CHECK(leaks(warped_cube(12, slanted), zero, 0.1f) == 0);
  CHECK(leaks(warped_cube(1, [](Vec3 p) { return p; }), zero, 0.99f) == 0);
}

TEST_CASE("the tree is the same bytes whatever the thread count") {
  const Soup soup = scattered_triangles(5000);
  Device one = make_device(1), all = make_device();
  const auto a = soup.build(one, kBestBuild).nodes.download(),
             b = soup.build(all, kBestBuild).nodes.download();
  REQUIRE(a.size() == b.size());
  CHECK(std::memcmp(a.data(), b.data(), a.size() * sizeof(WideNode)) == 0);
}

}  // namespace twinlight::test
