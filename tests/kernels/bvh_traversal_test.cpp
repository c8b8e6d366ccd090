#include "kernels/bvh_soup.h"

namespace twinlight::test {
namespace {

void check_against_brute_force(const Soup& soup, const std::vector<BuildOptions>& builds, float room = 1) {
  Device device = make_device();
  std::vector<Ray> rays = probes(soup, Vec3(0), room, 1500);
  for (size_t i = 0; i < rays.size(); i += 7) rays[i].t_max = 0.7f;
  const auto closest = brute_force(soup, rays, Query::closest),
             visible = brute_force(soup, rays, Query::visible);
  for (const BuildOptions options : builds)
    for (const Layout layout : layouts()) {
      CAPTURE(layout);
      CHECK(count_wrong(device, soup.build(device, options, layout), rays, closest, visible) == 0);
    }
}

}  // namespace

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
  for (const u32 count : {1, 2, 3, 33, 1000}) {
    CAPTURE(count);
    check_against_brute_force(scattered_triangles(count), {kFastBuild, {3, 3}, {.depth_limit = 0}});
  }
}

TEST_CASE("coincident, degenerate and nested triangles") {
  const Triangle one = {{{-1, -1, 1}, {1, -1, 1}, {0, 1, 2}}};
  Soup copies, masked_copies, points, mixed = scattered_triangles(100), nested;
  for (int i = 0; i < 300; ++i) {
    copies.add(one, i % 3);
    masked_copies.add(one, TriangleLabel::kHasAlphaTest);
    points.add({{one.v[0], one.v[0], one.v[0]}});
    mixed.add({{one.v[0], one.v[i % 3], one.v[0]}});
    const float size = powf(1.05f, float(i));
    nested.add({{{size, 0, 0}, {0, size, 0}, {0, 0, size}}});
  }
  for (const Soup& soup : {copies, masked_copies, points, mixed, nested})
    check_against_brute_force(soup, {kBestBuild});
}

TEST_CASE("a tiny detailed object in a vast scene") {
  Soup soup = warped_cube(12, [](Vec3 p) { return bumpy(p) * 1e-3f; });
  soup.add({{{-1e5f, -1, -1e5f}, {1e5f, -1, -1e5f}, {0, -1, 1e5f}}});
  check_against_brute_force(soup, {kFastBuild}, 2e-3f);
}

// A CPU walks such rays in bundles, and gives up on the wide ones.
TEST_CASE("rays that stay together find what brute force finds") {
  Device device = make_device();
  Soup soup = scattered_triangles(1500);
  for (const Triangle& triangle : warped_cube(8, [](Vec3 p) { return p; }).triangles) soup.add(triangle);
  std::mt19937 random(1);
  std::vector<Ray> rays;
  for (const Ray& lead : probes(soup, Vec3(0), 2, 48)) {
    const float widths[] = {0, 1e-7f, 1e-2f, 0.4f};
    const float width = widths[random() % 4], lens = widths[random() % 4];
    for (int i = 0; i < 64; ++i)
      rays.push_back({lead.origin + in_cube(random) * lens, i % 7 ? kInfinity : 0.9f,
                      lead.direction * (1.0f + in_cube(random) * width), u32(rays.size())});
  }
  rays.resize(rays.size() - 21);
  CHECK(count_wrong(device, soup.build(device, kFastBuild), rays, brute_force(soup, rays, Query::closest),
                    brute_force(soup, rays, Query::visible)) == 0);
}

TEST_CASE("no ray leaves a closed mesh") {
  Device device = make_device();
  const auto leaks = [&](const Soup& soup, Vec3 center, float room) {
    int count = 0;
    for (const Layout layout : layouts()) {
      const WideTree tree = soup.build(device, {3, 2}, layout);
      for (const Hit& hit : trace<Query::closest>(device, tree, probes(soup, center, room, 30000)))
        count += hit.id == kNone;
    }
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
  for (const Layout layout : layouts()) {
    const bool is_same = soup.build(one, kBestBuild, layout).bytes.download() ==
                         soup.build(all, kBestBuild, layout).bytes.download();
    CHECK(is_same);
  }
}

}  // namespace twinlight::test
