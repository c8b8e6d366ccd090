// Sorts pixels into packets of one primitive of one object, so that a packet's lanes share their material and
// take the same branches.
#pragma once

#include "compute/cpu/lane_vectors.h"
#include "shading/element.h"

namespace twinlight {

struct ElementPacket {
  ElementOf<Floats> element = {};
  Vec2Of<Floats> at = Vec2(0);
  int count = 0;

  /// They repeat the first.
  void fill_spare_lanes() {
    if (count == kLanes) return;
    const Ints is_used = lane_numbers() < count;
    for (Ints& vertices : element.vertices) vertices = select(is_used, vertices, vertices[0]);
    element.number = select(is_used, element.number, element.number[0]);
    at = select(is_used, at, widened(lane_of(at, 0)));
  }
};

/// `Packet` derives from ElementPacket. `empty(packet)` must use its lanes up, and set its count to 0.
template <class Packet>
class ElementPackets {
 public:
  /// Gives the packet in whose last lane the pixel now is. If that is full, the caller must empty it.
  Packet& add(const SceneView& scene, u32 id, Vec2 at, auto empty) {
    if (id != last_id_) {
      last_id_ = id;
      last_element_ = Element(scene, id);
    }
    const Element& element = last_element_;
    Packet& packet = packets_[(element.object * 7 + element.primitive_index) % kOpenPackets];
    if (packet.count > 0 && (packet.element.object != element.object ||
                             packet.element.primitive_index != element.primitive_index))
      empty(packet);
    const int lane = packet.count++;
    packet.element.object = element.object;
    packet.element.primitive_index = element.primitive_index;
    packet.element.number.v[lane] = int(element.number);
    for (int i = 0; i < 3; ++i) packet.element.vertices[i].v[lane] = int(element.vertices[i]);
    packet.at.x.v[lane] = at.x;
    packet.at.y.v[lane] = at.y;
    return packet;
  }

  void empty_all(auto empty) {
    for (Packet& packet : packets_)
      if (packet.count > 0) empty(packet);
  }

 private:
  static constexpr u32 kOpenPackets = 16;

  u32 last_id_ = kNone;
  Element last_element_ = {};
  Packet packets_[kOpenPackets];
};

}  // namespace twinlight
