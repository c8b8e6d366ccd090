// A ray that walks alone keeps a CPU waiting: for memory, for the result of its last step, and after each
// branch that was guessed wrong. So many rays walk together. In each round every ray takes one step, and rays
// that take the same kind of step are queued for one loop. Those loops hardly branch, their turns do not
// depend on each other, and what they read was prefetched when it was queued.
#include "bvh/cpu/walk.h"

#include <span>

#include "bvh/cpu/link_stack.h"
#include "bvh/instance.h"
#include "bvh/slots.h"
#include "bvh/triangle_test.h"

namespace twinlight {
namespace {

constexpr int kLinesOfCorners = 5;  // of the cache, that a leaf's take. A node takes fewer.
constexpr Link kLeaveInstance = Link::to(Link::instance, kNone >> 2);

template <u32 kRays, u32 kStackSize, bool kInstanced>
class Walk {
 public:
  Walk(TreeView tree, Query query, const Ray* rays, AlphaCall is_solid)
      : tree_(tree), query_(query), rays_(rays), is_solid_(is_solid) {}

  void run(u32 count, Hit* hits) {
    Round *round = rounds_, *next = rounds_ + 1;
    for (u32 i = 0; i < count; ++i) round->nodes[i] = start(i);
    round->node_count = count, round->leaf_count = round->instance_count = 0;
    for (; round->node_count + round->leaf_count + round->instance_count > 0; std::swap(round, next)) {
      if constexpr (kInstanced) change_spaces(*round);
      test_leaves(*round);
      query_ == Query::any ? visit_nodes<false>(*round) : visit_nodes<true>(*round);
      queue_next_steps(*round, *next);
    }
    for (u32 i = 0; i < count; ++i) {
      const Walker& walker = walkers_[i];
      hits[i] = walker.has_overflowed ? walk_alone(tree_, query_, rays_[i], is_solid_.from(i)) : walker.hit;
    }
  }

 private:
  struct alignas(64) Walker {
    TriangleTest triangles;
    Link link;
    const u8* nodes;  // of the tree that the ray is in
    const Instance* instance;
    bool has_overflowed;
    Hit hit;
    LaneBoxTest boxes;
    const LaneLists* order;
    const u8* target;
    LinkStack<kStackSize> stack;
  };

  struct Round {
    // Each has a spare place, since an entry is written before it is known to be wanted.
    Walker *nodes[kRays + 1], *leaves[kRays + 1], *instances[kRays + 1];
    size_t node_count, leaf_count, instance_count;
  };

  // A leaf in which some lanes may improve the hit.
  struct Candidates {
    TriangleTest::Crossing<Floats> crossing;
    Walker* walker;
    u32 lanes;
  };

  u32 index_of(const Walker& walker) const { return u32(&walker - walkers_); }

  static void aim(Walker& walker, const u8* nodes, Vec3 origin, Vec3 inverse, Vec3 slack) {
    walker.boxes = LaneBoxTest(origin, inverse, slack);
    walker.order = &kLaneLists[octant_of(inverse)];
    walker.target = walker.nodes = nodes;
  }

  Walker* start(u32 i) {
    const Ray& ray = rays_[i];
    const Vec3 inverse = safe_inverse(ray.direction);
    Walker& walker = walkers_[i];
    aim(walker, tree_.nodes, ray.origin, inverse, Vec3(0));
    walker.triangles = TriangleTest(ray, inverse);
    walker.hit = {ray.t_max, 0, 0, kNone};
    walker.has_overflowed = false;
    walker.stack.clear();
    return &walker;
  }

  // A ray that enters an instance visits its root in the same round.
  [[gnu::noinline, gnu::flatten]] void change_spaces(Round& round) {
    size_t leaving = 0;
    for (Walker* walker : std::span(round.instances, round.instance_count)) {
      const Ray& ray = rays_[index_of(*walker)];
      if (walker->link.bits == kLeaveInstance.bits) {
        aim(*walker, tree_.nodes, ray.origin, safe_inverse(ray.direction), Vec3(0));
        round.instances[leaving++] = walker;
      } else {
        walker->instance = tree_.instances + walker->link.number();
        const LocalRay local = walker->instance->enter(ray.origin, ray.direction);
        aim(*walker, walker->instance->nodes, local.origin, safe_inverse(local.direction), local.slack);
        walker->stack.push(kLeaveInstance);
        round.nodes[round.node_count++] = walker;
      }
    }
    round.instance_count = leaving;
  }

  template <bool kSeeksClosest>
  [[gnu::noinline, gnu::flatten]] static void visit_nodes(const Round& round) {
    for (Walker* walker : std::span(round.nodes, round.node_count)) {
      const auto& node = *reinterpret_cast<const LaneNode*>(walker->target);
      if (walker->stack.is_full()) [[unlikely]]
        walker->has_overflowed = true, walker->stack.clear();
      else if (kSeeksClosest)
        walker->stack.push_by_distance(node, walker->boxes.entries(node, walker->hit.t));
      else
        walker->stack.push_by_octant(node, walker->boxes.entries(node, walker->hit.t), *walker->order);
    }
  }

  [[gnu::noinline, gnu::flatten]] void test_leaves(const Round& round) {
    Candidates* end = candidates_;
    for (Walker* const one : std::span(round.leaves, round.leaf_count)) {
      const Walker& walker = *one;
      const auto& along = reinterpret_cast<const LaneLeaf*>(walker.target)->along;
      const auto seen = walker.triangles.template outline<Floats>([&](int axis) {
        return kInstanced ? walker.instance->to_world[axis].of_corners(along[0], along[1], along[2])
                          : along[axis];
      });
      const auto crossing = walker.triangles.crossing(seen);
      const u32 lanes = sign_bits(!seen.is_missed() && crossing.is_within(walker.hit.t));
      end->crossing = crossing, end->walker = one, end->lanes = lanes;
      end += lanes != 0;
    }
    for (const Candidates* some = candidates_; some != end; ++some) take_best(*some);
  }

  void take_best(const Candidates& some) {
    Walker& walker = *some.walker;
    const auto& [t, u, v, side] = some.crossing;
    for (u32 left = some.lanes; left;) {
      const int lane = take_lowest(left);
      const TriangleLabel label = reinterpret_cast<const LaneLeaf*>(walker.target)->labels[lane];
      const Hit hit = {t[lane], u[lane], v[lane], label.id + (kInstanced ? walker.instance->first_id : 0)};
      const bool is_from_back = (side[lane] > 0) != (kInstanced && walker.instance->is_mirrored);
      if (hit.t > walker.hit.t || !wins_against(hit, walker.hit) ||
          !stops_ray(query_, label.flags, is_from_back, is_solid_, index_of(walker), hit))
        continue;
      walker.hit = hit;
      if (query_ == Query::any) return walker.stack.clear();
    }
    if (query_ != Query::any) walker.stack.drop_beyond(walker.hit.t);
  }

  [[gnu::noinline, gnu::flatten]] void queue_next_steps(const Round& round, Round& next) const {
    size_t nodes = 0, leaves = 0, instances = 0;
    const u8* const root = tree_.nodes;
    const auto queue = [&](Walker* walker) {
      const Link link = walker->stack.pop();
      const u8* target = link.target(kInstanced ? walker->nodes : root);
      next.nodes[nodes] = next.leaves[leaves] = walker, walker->target = target;
      nodes += link.kind() == Link::node, leaves += link.kind() == Link::leaf;
      if constexpr (kInstanced) {
        walker->link = link, next.instances[instances] = walker;
        instances += link.kind() == Link::instance;
      }
      for (int line = 0; line < kLinesOfCorners; ++line) __builtin_prefetch(target + 64 * line);
    };
    for (Walker* walker : std::span(round.leaves, round.leaf_count)) queue(walker);
    for (Walker* walker : std::span(round.nodes, round.node_count)) queue(walker);
    for (Walker* walker : std::span(round.instances, round.instance_count)) queue(walker);
    next.node_count = nodes, next.leaf_count = leaves, next.instance_count = instances;
  }

  TreeView tree_;
  Query query_;
  const Ray* rays_;
  AlphaCall is_solid_;
  Walker walkers_[kRays];
  Round rounds_[2];
  Candidates candidates_[kRays + 1];
};

template <u32 kRays, u32 kStackSize>
void walk(TreeView tree, Query query, const Ray* rays, u32 count, AlphaCall is_solid, Hit* hits) {
  if (tree.instances)
    Walk<kRays, kStackSize, true>(tree, query, rays, is_solid).run(count, hits);
  else
    Walk<kRays, kStackSize, false>(tree, query, rays, is_solid).run(count, hits);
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
