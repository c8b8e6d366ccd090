// Meshes that would give a bad tree. A tree is judged by what a ray would have to test, never by the clock.
#include "bvh/compressed/node.h"
#include "kernels/bvh_soup.h"

namespace twinlight::test {
namespace {

// How many nodes of a compressed tree have a box that holds the point.
int nodes_around(const WideTree& tree, Vec3 point) {
  const std::vector<u8> bytes = tree.bytes.download();
  int count = 0;
  for (size_t at = 0; at + sizeof(CompressedNode) <= tree.first_record_byte; at += sizeof(CompressedNode)) {
    CompressedNode node = {};
    std::memcpy(&node, &bytes[at], sizeof node);
    count += Box{node.origin, node.origin + node.cell() * 255.0f}.distance_to(point) == 0;
  }
  return count;
}

Soup shuffled(const Soup& soup) {
  Soup result = soup;
  std::ranges::shuffle(result.triangles, std::mt19937(1));
  return result;
}

}  // namespace

TEST_CASE("a tiny object keeps its good tree in a vast scene, and so does a tinier one inside it") {
  Device device = make_device();
  Soup soup;
  for (const float size : {1e-9f, 1e-2f, 1e6f})
    for (const Triangle& triangle : warped_cube(24, [&](Vec3 p) { return bumpy(p) * size; }).triangles)
      soup.add(triangle);
  const WideTree tree = shuffled(soup).build(device, kFastBuild, Layout::compressed);
  for (size_t i = 0; i < soup.triangles.size(); i += 499)
    CHECK(nodes_around(tree, soup.triangles[i].v[0]) < 40);
}

TEST_CASE("of coincident triangles, the tree holds one") {
  Device device = make_device();
  const Soup cube = warped_cube(1, [](Vec3 p) { return p; });
  Soup copies;
  for (int i = 0; i < 1000; ++i)
    for (const Triangle& triangle : cube.triangles) copies.add(triangle);
  const WideTree tree = copies.build(device, kBestBuild);
  CHECK(tree.lacks_copies);
  CHECK(tree.bytes.size() < 4000);
  CHECK(!cube.build(device, kBestBuild).lacks_copies);
}

}  // namespace twinlight::test
