// A ray that walks alone keeps a CPU waiting: for memory, for the result of its last step, and after each
// branch that was guessed wrong. So many rays walk together. In each round every ray takes one step, and rays
// that take the same kind of step share one loop. Those loops hardly branch, their turns do not
// depend on each other, and what they read was prefetched in the round before. New rays replace those
// that are done, since a round of few rays would wait again.
#include "bvh/cpu/walk.h"

#include "bvh/cpu/leaf_test.h"
#include "bvh/cpu/link_stack.h"
#include "bvh/cpu/ray_set.h"

namespace twinlight {
namespace {

// Cache lines that a leaf's corners fill. A node fills fewer.
constexpr int kLinesOfCorners = 5;
constexpr Link kLeaveInstance = Link::to(Link::instance, kNone >> 2);

template <u32 kRays, u32 kStackSize, bool kInstanced>
class Walk {
 public:
  Walk(TreeView tree, Query query, const Ray* rays, AlphaCall is_solid, Hit* hits)
      : tree_(tree), query_(query), rays_(rays), is_solid_(is_solid), hits_(hits) {}

  void run(u32 count) {
    const RaySet walkers = RaySet::first(min_of(count, kRays));
    RaySet busy;
    Round round;
    for (u32 next = 0; next < count || round.all(); round = choose_steps(round.all())) {
      if (const RaySet idle = walkers.without(round.all());
          next < count && 4 * idle.size() >= walkers.size()) {
        finish(busy.without(round.all()));
        round.nodes = round.nodes | start(idle, next, count);
        busy = round.all();
      }
      if constexpr (kInstanced) round.nodes = round.nodes | change_spaces(round.instances);
      query_ == Query::any ? visit_nodes<false>(round.nodes) : visit_nodes<true>(round.nodes);
      test_leaves(round.leaves);  // last, since they are the least likely to have arrived
    }
    finish(busy);
  }

 private:
  struct alignas(64) Walker {
    LaneBoxTest boxes;
    Hit hit;
    const LaneLists* order;
    const u8* target;  // of its next step
    TriangleTest triangles;
    u32 ray;
    Link link;
    const u8* nodes;  // of the tree that the ray is in
    const Instance* instance;
    bool has_overflowed;
    LinkStack<kStackSize> stack;

    const LaneLeaf& leaf() const { return *reinterpret_cast<const LaneLeaf*>(target); }
  };

  struct Round {
    RaySet nodes, leaves, instances;

    RaySet all() const { return nodes | leaves | instances; }
  };

  static void aim(Walker& walker, const u8* nodes, Vec3 origin, Vec3 direction, Vec3 slack) {
    walker.boxes.aim(origin, direction, slack);
    walker.order = &kLaneLists[walker.boxes.octant()];
    walker.target = walker.nodes = nodes;
  }

  // Gives rays from `next` on to these walkers, and returns those that got one.
  [[gnu::noinline, gnu::flatten]] RaySet start(RaySet idle, u32& next, u32 count) {
    RaySet left = idle;
    u32 ray = next;
    for (; left && ray < count; ++left, ++ray) {
      Walker& walker = walkers_[*left];
      aim(walker, tree_.nodes, rays_[ray].origin, rays_[ray].direction, Vec3(0));
      walker.ray = ray;
      walker.hit = {rays_[ray].t_max, 0, 0, kNone};
      walker.instance = nullptr;
      walker.has_overflowed = false;
      walker.stack.clear();
    }
    next = ray;
    for (const u32 i : idle.without(left))
      walkers_[i].triangles = TriangleTest(rays_[walkers_[i].ray], walkers_[i].boxes.inverse_direction());
    return idle.without(left);
  }

  void finish(RaySet done) const {
    for (const u32 i : done) {
      const Walker& walker = walkers_[i];
      const u32 ray = walker.ray;
      hits_[ray] =
          walker.has_overflowed ? walk_alone(tree_, query_, rays_[ray], is_solid_.from(ray)) : walker.hit;
    }
  }

  // Returns the rays that entered an instance. They visit its root in the same round.
  [[gnu::noinline, gnu::flatten]] RaySet change_spaces(RaySet rays) {
    RaySet entering;
    for (const u32 i : rays) entering.add_if(walkers_[i].link.bits != kLeaveInstance.bits, i);
    for (const u32 i : rays.without(entering)) {
      const Ray& ray = rays_[walkers_[i].ray];
      aim(walkers_[i], tree_.nodes, ray.origin, ray.direction, Vec3(0));
    }
    for (const u32 i : entering) {
      Walker& walker = walkers_[i];
      walker.instance = tree_.instances + walker.link.number();
      const LocalRay local = walker.instance->enter(rays_[walker.ray].origin, rays_[walker.ray].direction);
      aim(walker, walker.instance->nodes, local.origin, local.direction, local.slack);
      walker.stack.push(kLeaveInstance);
    }
    return entering;
  }

  template <bool kSeeksClosest>
  [[gnu::noinline, gnu::flatten]] void visit_nodes(RaySet rays) {
    for (const u32 i : rays) {
      Walker& walker = walkers_[i];
      const auto& node = *reinterpret_cast<const LaneNode*>(walker.target);
      if (walker.stack.is_full()) [[unlikely]]
        walker.has_overflowed = true, walker.stack.clear();
      else if (kSeeksClosest)
        walker.stack.push_by_distance(node, walker.boxes.entries(node, walker.hit.t));
      else
        walker.stack.push_by_octant(node, walker.boxes.entries(node, walker.hit.t), *walker.order);
    }
  }

  [[gnu::noinline, gnu::flatten]] void test_leaves(RaySet rays) {
    RaySet meeting;
    for (const u32 i : rays) {
      const Walker& walker = walkers_[i];
      __builtin_prefetch(walker.leaf().labels + kLanes - 1);
      meeting.add_if(tests_[i].run(walker.triangles, walker.leaf(), walker.instance, walker.hit.t), i);
    }
    for (const u32 i : meeting) {
      Walker& walker = walkers_[i];
      if (tests_[i].improve(walker.hit, walker.leaf(), walker.instance, query_, is_solid_, walker.ray))
        query_ == Query::any ? walker.stack.clear() : walker.stack.drop_beyond(walker.hit.t);
    }
  }

  [[gnu::noinline, gnu::flatten]] Round choose_steps(RaySet rays) {
    RaySet low, high;  // the two bits of each link's kind
    const u8* const root = tree_.nodes;
    for (const u32 i : rays) {
      Walker& walker = walkers_[i];
      const Link link = walker.stack.pop();
      const u8* target = walker.target = link.target(kInstanced ? walker.nodes : root);
      for (int line = 0; line < kLinesOfCorners; ++line) __builtin_prefetch(target + 64 * line);
      low.add_if(link.kind() & 1, i);
      high.add_if(link.kind() & 2, i);
      if constexpr (kInstanced) walker.link = link;
    }
    static_assert(Link::node == 0 && Link::leaf == 1 && Link::instance == 2);
    return {rays.without(low | high), low.without(high), high.without(low)};
  }

  TreeView tree_;
  Query query_;
  const Ray* rays_;
  AlphaCall is_solid_;
  Hit* hits_;
  Walker walkers_[kRays];
  LeafTest<kInstanced> tests_[kRays];
};

template <u32 kRays, u32 kStackSize>
void walk(TreeView tree, Query query, const Ray* rays, u32 count, AlphaCall is_solid, Hit* hits) {
  if (tree.instances)
    Walk<kRays, kStackSize, true>(tree, query, rays, is_solid, hits).run(count);
  else
    Walk<kRays, kStackSize, false>(tree, query, rays, is_solid, hits).run(count);
}

}  // namespace

// The rare ray whose stack overflows starts again alone.
void walk_together(TreeView tree, Query query, const Ray* rays, u32 count, AlphaCall is_solid, Hit* hits) {
  walk<kRaysInFlight, 72>(tree, query, rays, count, is_solid, hits);
}

// Each level of two trees leaves at most seven links.
Hit walk_alone(TreeView tree, Query query, const Ray& ray, AlphaCall is_solid) {
  Hit hit = {};
  walk<1, 2 * (7 * kMaxTreeDepth + kLanes)>(tree, query, &ray, 1, is_solid, &hit);
  return hit;
}

}  // namespace twinlight
