// Rays that go nearly the same way share one walk. A node's boxes are tested against the bundle as a whole,
// by interval arithmetic, and only those that it touches against its rays: Wald, Boulos and Shirley 2007,
// "Ray Tracing Deformable Scenes Using Dynamic Bounding Volume Hierarchies".
#include "bvh/cpu/box_test.h"
#include "bvh/cpu/lane_order.h"
#include "bvh/cpu/leaf_test.h"
#include "bvh/cpu/ray_set.h"

namespace twinlight {
namespace {

constexpr u32 kGroups = kRaysInFlight / kLanes;

// By this many boxes, the rays have so little in common that walk_together is faster.
constexpr u32 kMostBoxes = 500;

class Bundle {
 public:
  Bundle(Query query, const Ray* rays, AlphaCall is_solid, Hit* hits)
      : query_(query), rays_(rays), is_solid_(is_solid), hits_(hits) {}

  // Fails if the directions differ in a sign.
  bool start(u32 count) {
    Vec3Of<Floats> low[2], high[2];  // of origins and of directions
    for (int i = 0; i < 2; ++i) {
      low[i] = Vec3Of<Floats>(kInfinity);
      high[i] = Vec3Of<Floats>(-kInfinity);
    }
    u32 signs = 0;
    for (u32 group = 0; group < kGroups; ++group) {
      const Ints ray = min_of(lane_numbers() + int(group * kLanes), int(count - 1));
      const auto* halves = reinterpret_cast<const Vec4*>(rays_);
      const Vec4Of<Floats> origin = gather(halves, ray + ray), direction = gather(halves + 1, ray + ray);
      origin.w.store(t_max_ + group * kLanes);
      for (int axis = 0; axis < 3; ++axis) {
        const auto [slope, base, pad] = PlaneDistance::of(origin[axis], direction[axis], 0.0f);
        groups_[group][axis] = {slope, {base - pad, base + pad}};
        signs |= sign_bits(bits_of(slope) ^ bits_of(groups_[0][axis].slope[0]));
        low[0][axis] = min_of(origin[axis], low[0][axis]);
        high[0][axis] = max_of(origin[axis], high[0][axis]);
        low[1][axis] = min_of(direction[axis], low[1][axis]);
        high[1][axis] = max_of(direction[axis], high[1][axis]);
      }
    }
    if (signs) return false;
    Box boxes[2] = {Box::empty(), Box::empty()};
    for (int i = 0; i < 2; ++i)
      for (int lane = 0; lane < kLanes; ++lane)
        boxes[i] = merge(boxes[i], Box{lane_of(low[i], lane), lane_of(high[i], lane)});
    whole_.aim_bundle(boxes[0], boxes[1]);
    for (u32 i = 0; i < count; ++i) hits_[i] = {rays_[i].t_max, 0, 0, kNone};
    return true;
  }

  // Fails if it takes too long.
  bool walk(const u8* tree, u32 count) {
    Slot* end = push_children(stack_, tree, RaySet::first(count));
    for (u32 boxes = 0; end != stack_; ++boxes) {
      if (boxes == kMostBoxes) return false;
      const Slot slot = *--end;
      const RaySet rays = rays_that_touch(slot);
      if (!rays) continue;
      const Link link = slot.node->links[slot.index];
      if (link.kind() == Link::node)
        end = push_children(end, link.target(tree), rays);
      else
        test_leaf(*reinterpret_cast<const LaneLeaf*>(link.target(tree)), rays);
    }
    return true;
  }

 private:
  struct Slot {
    const LaneNode* node;
    int index;
    RaySet rays;  // that touch the node
  };

  struct Axis {
    Floats slope, bases[2];  // near and far
  };

  Slot* push_children(Slot* end, const u8* bytes, RaySet rays) const {
    const auto* node = reinterpret_cast<const LaneNode*>(bytes);
    const Ints entries = whole_.entries<true>(*node, kInfinity), keys = sorted_lanes(entries);
    for (int i = 0; i < kLanes; ++i) end[i] = {node, keys[i] & 7, rays};
    return end + kLanes - count_bits(sign_bits(entries));
  }

  RaySet rays_that_touch(const Slot& slot) const {
    Floats planes[3][2];
    for (int axis = 0; axis < 3; ++axis)
      for (int is_far = 0; is_far < 2; ++is_far)
        planes[axis][is_far] = whole_.planes(*slot.node, axis, is_far)[slot.index];
    RaySet missing;
    for (RaySet left = slot.rays; left;) {
      const u32 first = *left / kLanes * kLanes;
      left = left.without({u64(0xff) << first});
      const Axis* axes = groups_[first / kLanes];
      const auto distance = [&](int axis, int is_far) {
        return PlaneDistance::bits_at(planes[axis][is_far], axes[axis].slope, axes[axis].bases[is_far]);
      };
      missing.bits |= u64(sign_bits(box_entry(distance, Floats::load(t_max_ + first)))) << first;
    }
    return slot.rays.without(missing);
  }

  void test_leaf(const LaneLeaf& leaf, RaySet rays) {
    for (const u32 ray : rays.without(have_triangle_tests_)) {
      const auto slope = [&](int axis) { return groups_[ray / kLanes][axis].slope[int(ray % kLanes)]; };
      triangle_tests_[ray] = TriangleTest(rays_[ray], {slope(0), slope(1), slope(2)});
    }
    have_triangle_tests_ = have_triangle_tests_ | rays;

    RaySet meeting;
    for (const u32 ray : rays)
      meeting.add_if(tests_[ray].run(triangle_tests_[ray], leaf, nullptr, t_max_[ray]), ray);
    for (const u32 ray : meeting) {
      tests_[ray].improve(hits_[ray], leaf, nullptr, query_, is_solid_, ray);
      t_max_[ray] = hits_[ray].t;
    }
  }

  Query query_;
  const Ray* rays_;
  AlphaCall is_solid_;
  Hit* hits_;
  LaneBoxTest whole_;
  Axis groups_[kGroups][3];
  float t_max_[kRaysInFlight];
  TriangleTest triangle_tests_[kRaysInFlight];
  RaySet have_triangle_tests_;  // many rays never reach a leaf
  LeafTest<false> tests_[kRaysInFlight];
  Slot stack_[7 * kMaxTreeDepth + kLanes];
};

}  // namespace

[[gnu::flatten]] BundleOutcome walk_as_bundle(TreeView tree, Query query, const Ray* rays, u32 count,
                                              AlphaCall is_solid, Hit* hits) {
  Bundle bundle(query, rays, is_solid, hits);
  if (tree.instances || query == Query::any) return BundleOutcome::given_up;
  if (!bundle.start(count)) return BundleOutcome::refused;
  return bundle.walk(tree.nodes, count) ? BundleOutcome::done : BundleOutcome::given_up;
}

}  // namespace twinlight
