// What a ray has yet to visit, with the nearest on top. Neither pushing nor popping branches.
#pragma once

#include "bvh/cpu/box_test.h"
#include "bvh/cpu/lane_order.h"

namespace twinlight {

template <u32 kCapacity>
class LinkStack {
 public:
  /// Leaves only an end, which is popped last.
  void clear() {
    end_ = words_;
    push(Link::to(Link::end, 0));
  }

  bool is_full() const { return end_ > words_ + kCapacity; }

  /// It is never dropped.
  void push(Link link) {
    end_[kPlaces] = 0;
    *end_++ = link.bits;
  }

  /// The slots that LaneBoxTest::entries says the ray enters.
  void push_by_distance(const LaneNode& node, Ints entries) {
    const Ints keys = sorted_lanes(entries);
    u32* const to = end_;
    permuted(Ints::load(node.links), keys).store(to);
    keys.store(to + kPlaces);
    end_ = to + kLanes - count_bits(sign_bits(entries));
  }

  /// Quicker, for a ray that will never drop_beyond(). `order` is that of the ray's octant: see slots.h.
  void push_by_octant(const LaneNode& node, Ints entries, const LaneLists& order) {
    const u32 missed = sign_bits(entries);
    u32* const to = end_;
    permuted(Ints::load(node.links), unpacked(order[missed])).store(to);
    end_ = to + kLanes - count_bits(missed);
  }

  Link pop() { return {*--end_}; }

  /// Drops what the ray enters after t_max.
  void drop_beyond(float t_max) {
    const Ints limit = (bits_of(Floats(t_max)) + kBoxTolerance) | 7;
    u32 *to = words_, *const end = end_;
    for (const u32* from = words_; from < end; from += kLanes) {
      const Ints keys = Ints::load(from + kPlaces);
      const u32 dropped = (sign_bits(keys > limit) | ~0u << min_of<size_t>(end - from, kLanes)) & 0xff;
      const Ints kept = unpacked(kLaneLists[0][dropped]);
      permuted(Ints::load(from), kept).store(to);
      permuted(keys, kept).store(to + kPlaces);
      to += kLanes - count_bits(dropped);
    }
    end_ = to;
  }

 private:
  static constexpr u32 kPlaces = kCapacity + kLanes;  // a push always writes eight

  u32* end_;
  u32 words_[2 * kPlaces];  // the links, and then the bits of their distances
};

}  // namespace twinlight
