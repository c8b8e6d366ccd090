#include <glm/ext/matrix_transform.hpp>

#include "kernels/bvh_soup.h"

namespace twinlight::test {
namespace {

// Copies of one mesh, both as instances and flattened.
struct Grove {
  Soup mesh, flattened;
  std::vector<Affine> maps;

  explicit Grove(Soup own) : mesh(std::move(own)) {
    for (u32 i = 0; i < mesh.labels.size(); ++i) mesh.labels[i].id = i;
  }

  static bool mirrors(const Affine& map) { return glm::determinant(DMat3(map.x, map.y, map.z)) < 0; }

  void place(const DMat4& to_world) {
    const Affine& map = maps.emplace_back(Affine::from(to_world));
    for (size_t i = 0; i < mesh.labels.size(); ++i) {
      const auto& [a, b, c] = mesh.triangles[i].v;
      u32 flags = mesh.labels[i].flags;
      if (mirrors(map)) flags = (flags & ~3u) | (flags & 1) << 1 | (flags >> 1 & 1);
      flattened.labels.push_back({u32(flattened.labels.size()), flags});
      flattened.triangles.push_back({{map.point(a), map.point(b), map.point(c)}});
    }
  }
};

struct TwoLevels {
  WideTree of_mesh, top;
  Buffer<Instance> instances;

  TwoLevels(Device& device, const Grove& grove, Layout layout)
      : of_mesh(grove.mesh.build(device, kFastBuild, layout)) {
    std::vector<Instance> all;
    std::vector<Box> boxes;
    for (const Affine& map : grove.maps) {
      REQUIRE(Instance::can_invert(map, of_mesh.box));
      const auto first_id = u32(all.size() * grove.mesh.labels.size());
      all.push_back(Instance::of(of_mesh.view(), of_mesh.box, map, first_id, Grove::mirrors(map)));
      boxes.push_back(Instance::world_box(map, of_mesh.box));
    }
    instances = Buffer<Instance>(device, all);
    top = build_instance_tree(device, Buffer<Box>(device, boxes).data(), u32(boxes.size()),
                              {.reinsertion_rounds = 1, .layout = layout});
  }
};

// Turned, stretched and sheared, and mirrored half of the time.
DMat4 any_shape(std::mt19937& random) {
  DMat4 map = glm::rotate(DMat4(1), 3.0 * in_cube(random).x, DVec3(in_cube(random)));
  map[0] += map[1] * double(in_cube(random).x);
  return glm::scale(map, {random() % 2 ? 1 : -1, 1, std::exp2(3 * in_cube(random).x - 2)});
}

DMat4 placed(DVec3 center, double scale) {
  return glm::scale(glm::translate(DMat4(1), center), DVec3(scale));
}

}  // namespace

TEST_CASE("instances give the very hits of brute force on their flattened copies") {
  Device device = make_device();
  for (const auto& [count, scale] : {std::pair{1, 1.0}, {2, 1e-3}, {9, 1e4}, {70, 1.0}}) {
    std::mt19937 random(count);
    Grove grove(scattered_triangles(40));
    for (int i = 0; i < count; ++i)
      grove.place(placed(DVec3(in_cube(random)) * scale, scale / 2) * any_shape(random));
    std::vector<Ray> rays = probes(grove.flattened, Vec3(0), float(scale), 1000);
    for (size_t i = 0; i < rays.size(); i += 7) rays[i].t_max = 0.7f;
    const auto closest = brute_force(grove.flattened, rays, Query::closest),
               visible = brute_force(grove.flattened, rays, Query::visible);
    for (const Layout layout : layouts()) {
      const TwoLevels trees(device, grove, layout);
      CHECK(count_wrong(device, trees.top, rays, closest, visible, trees.instances.data()) == 0);
    }
  }
}

TEST_CASE("of instances in one place, the first wins") {
  Device device = make_device();
  std::mt19937 random(1);
  Grove grove(warped_cube(2, bumpy));
  const DMat4 shape = any_shape(random);
  for (int i = 0; i < 200; ++i) grove.place(shape);
  for (const Layout layout : layouts()) {
    const TwoLevels trees(device, grove, layout);
    const std::vector<Ray> rays = probes(grove.flattened, Vec3(0), 0.01f, 100);
    const auto hits = trace<Query::closest>(device, trees.top, rays, trees.instances.data());
    CHECK(std::ranges::max(hits, {}, &Hit::id).id < grove.mesh.labels.size());
  }
}

TEST_CASE("no ray leaves a closed instance") {
  struct Case {
    Vec3 in_mesh;  // where its center is
    DVec3 in_world;
    double scale;
  };
  Device device = make_device();
  std::mt19937 random(2);
  for (const Case& one : {Case{Vec3(0), DVec3(0), 1e-3},
                          {Vec3(0), {1, -2, 3}, 1e-3},
                          {Vec3(0), {3000, -5000, 700}, 1},
                          {Vec3(0), {1e6, 0, 0}, 1e4},
                          {{500, 300, -800}, DVec3(0), 1}})
    for (const bool is_flat_sided : {false, true}) {
      Grove grove(warped_cube(12, [&](Vec3 p) { return (is_flat_sided ? p : bumpy(p)) + one.in_mesh; }));
      grove.place(placed(one.in_world, one.scale) * any_shape(random) * placed(-DVec3(one.in_mesh), 1));
      const std::vector<Ray> rays = probes(grove.flattened, one.in_world, float(one.scale / 200), 8000);
      for (const Layout layout : layouts()) {
        const TwoLevels trees(device, grove, layout);
        const auto hits = trace<Query::closest>(device, trees.top, rays, trees.instances.data());
        CHECK(std::ranges::count(hits, kNone, &Hit::id) == 0);
      }
    }
}

TEST_CASE("a map that flattens, or nearly does, makes no instance") {
  const Box box = {Vec3(-1), Vec3(1)};
  const auto can_invert = [&](DVec3 scale) {
    return Instance::can_invert(Affine::from(glm::scale(glm::rotate(DMat4(1), 1.0, {1, 2, 3}), scale)), box);
  };
  CHECK(can_invert({1e-3, -1e-3, 1e-5}));
  for (const DVec3 scale : {DVec3(1, 0, 1), DVec3(1, 1, 1e-7), DVec3(0), DVec3(1e-20), DVec3(1e300)})
    CHECK(!can_invert(scale));
}

TEST_CASE("removed triangles are missed, and no others") {
  Device device = make_device();
  Grove grove(scattered_triangles(300));
  Soup kept;
  for (u32 i = 0; i < 300; ++i)
    if (i < 10 || (i >= 100 && i < 299)) {
      kept.triangles.push_back(grove.mesh.triangles[i]);
      kept.labels.push_back(grove.mesh.labels[i]);
    }
  const std::vector<Ray> rays = probes(grove.mesh, Vec3(0), 1, 1000);
  for (const Layout layout : layouts()) {
    WideTree tree = grove.mesh.build(device, kFastBuild, layout);
    remove_triangles(device, tree, {{10, 100}, {299, 300}});
    CHECK(count_wrong(device, tree, rays, brute_force(kept, rays, Query::closest),
                      brute_force(kept, rays, Query::visible)) == 0);
  }
}

}  // namespace twinlight::test
