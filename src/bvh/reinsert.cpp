// Meister and Bittner 2018, "Parallel Reinsertion for Bounding Volume Hierarchy Optimization".
// Every node looks for the place where it would cost least; moves that do not collide are made at once.
#include "bvh/stages.h"

namespace twinlight {
namespace {

struct Reinsertion {
  using Bid = unsigned long long;
  // As a share of the root's area. Small nodes give up at once.
  static constexpr float kLeastGain = 1e-5f;

  // Where boxes all overlap nothing bounds a search, and every node would look at every other.
  static constexpr int kMostSteps = 256;

  // The node leaves, with its parent, and becomes the sibling of target.
  struct Move {
    float gain;  // fall in the summed area of the inner nodes
    u32 target;  // kNone: stay
    u32 pivot;   // the lowest ancestor that holds both places
  };

  BinaryView tree;
  Move* moves;
  Bid* locks;

  // Branch and bound below top, given what removing the node gains above it.
  TL_INLINE void search_below(u32 top, float gain, Box box, u32 pivot, Move& best, int& steps_left) const {
    constexpr int kStackSize = 24;
    struct {
      u32 node;
      float gain;
    } stack[kStackSize];
    int depth = 0;
    for (stack[depth++] = {top, gain}; depth > 0 && steps_left-- > 0;) {
      const auto entry = stack[--depth];
      if (entry.gain - box.half_area() <= best.gain) continue;
      const BinaryNode target = tree.nodes[entry.node];
      const float here = entry.gain - merge(target.box, box).half_area();
      if (here > best.gain) best = {here, entry.node, pivot};
      const float below = here + target.box.half_area();
      if (target.is_leaf() || below - box.half_area() <= best.gain || depth + 2 > kStackSize) continue;
      stack[depth++] = {target.left, below};
      stack[depth++] = {target.right, below};
    }
  }

  TL_INLINE Move best_move(u32 node) const {
    Move best = {kLeastGain * tree.nodes[tree.root].box.half_area(), kNone, kNone};
    const u32 parent = tree.parents[node];
    if (parent == kNone || parent == tree.root) return best;  // the root keeps its index
    const Box box = tree.nodes[node].box;
    Box rest = Box::empty();  // the pivot's box without the node
    float gain = tree.nodes[parent].box.half_area();
    int steps_left = kMostSteps;
    for (u32 from = node, pivot = parent; pivot != kNone && steps_left > 0;
         from = pivot, pivot = tree.parents[pivot]) {
      const BinaryNode above = tree.nodes[pivot];
      const u32 sibling = above.other_child(from);
      search_below(sibling, gain, box, pivot, best, steps_left);
      rest = merge(rest, tree.nodes[sibling].box);
      if (pivot == parent) continue;
      gain += above.box.half_area() - rest.half_area();
      // Once the rest covers the node, the gain cannot grow.
      if (gain - box.half_area() <= best.gain && rest.half_area() == above.box.half_area()) break;
    }
    return best;
  }

  // The highest gain wins a lock, so the outcome does not depend on timing.
  TL_INLINE Bid bid(u32 node) const { return Bid(bits_of(moves[node].gain)) << 32 | node; }

  template <class Visit>
  TL_INLINE void for_each_touched(u32 node, Visit visit) const {
    const u32 parent = tree.parents[node], target = moves[node].target;
    const u32 touched[] = {node,
                           parent,
                           tree.nodes[parent].other_child(node),
                           tree.parents[parent],
                           target,
                           tree.parents[target]};
    TL_UNROLL
    for (const u32 other : touched) visit(locks[other]);
  }

  TL_INLINE void propose(u32 node) const {
    moves[node] = best_move(node);
    if (moves[node].target == kNone) return;
    const Bid own = bid(node);
    for_each_touched(node, [&](Bid& lock) { atomic_max(lock, own); });
  }

  TL_INLINE void settle(u32 node) const {
    Move& move = moves[node];
    if (move.target == kNone) return;
    bool wins = true;
    for_each_touched(node, [&](Bid lock) { wins &= lock == bid(node); });
    // Two subtrees that moved into each other would form a cycle, so never enter one that may move.
    for (u32 above = move.target; wins && above != move.pivot; above = tree.parents[above])
      wins = locks[above] == 0 || u32(locks[above]) != above;
    if (!wins) move.target = kNone;
  }

  TL_INLINE void replace(u32 child, u32 successor) const {
    BinaryNode& parent = tree.nodes[tree.parents[successor] = tree.parents[child]];
    (parent.left == child ? parent.left : parent.right) = successor;
  }

  TL_INLINE void apply(u32 node) const {
    const u32 target = moves[node].target;
    if (target == kNone) return;
    const u32 parent = tree.parents[node];
    replace(parent, tree.nodes[parent].other_child(node));
    replace(target, parent);
    tree.nodes[parent].left = target;
    tree.nodes[parent].right = node;
    tree.parents[target] = parent;
  }
};

}  // namespace

void reinsert(Device& device, BinaryView tree, int rounds) {
  if (rounds == 0) return;
  const Buffer<Reinsertion::Move> moves(device, tree.size());
  Buffer<Reinsertion::Bid> locks(device, tree.size());
  const Reinsertion reinsertion = {tree, moves.data(), locks.data()};
  for (int round = 0; round < rounds; ++round) {
    locks.fill_bytes(0);
    device.for_each(tree.size(), [=] TL_HOST_DEVICE(u32 node) { reinsertion.propose(node); });
    device.for_each(tree.size(), [=] TL_HOST_DEVICE(u32 node) { reinsertion.settle(node); });
    device.for_each(tree.size(), [=] TL_HOST_DEVICE(u32 node) { reinsertion.apply(node); });
    refit(device, tree);
  }
}

}  // namespace twinlight
