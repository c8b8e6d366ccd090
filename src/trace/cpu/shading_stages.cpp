// How a CPU starts and shades paths: eight at once. Hits are sorted into packets of one primitive of one
// object, whose lanes share their material. A lane's result never depends on the others in its packet.
#include "compute/cpu/lane_records.h"
#include "trace/camera_rays.h"
#include "trace/scatter.h"

namespace twinlight {
namespace {

template <bool kHybrid>
class WaveShader {
 public:
  WaveShader(const PathContext& context, const Wave& wave) : context_(context), wave_(wave) {}

  void shade() {
    for (u32 first = 0, count = *wave_.current.count; first < count; first += kFetchedTogether)
      fetch_and_sort(first, min_of(count - first, kFetchedTogether));
    if (misses_.count > 0) shade_misses();
    for (Packet& packet : packets_)
      if (packet.rays.count > 0) shade(packet);
  }

 private:
  struct Indices {
    u32 count = 0;
    u32 of_lane[kLanes];

    /// True if that has filled them.
    bool add(u32 index) {
      of_lane[count++] = index;
      return count == kLanes;
    }
    Ints is_used() const { return lane_numbers() < int(count); }
    /// Spare lanes repeat the first.
    Ints padded(const u32* values) const { return select(is_used(), Ints::load(values), int(values[0])); }
  };

  struct Packet {
    Indices rays;
    u32 object, primitive;
    u32 vertices[3][kLanes];
  };
  static constexpr u32 kOpenPackets = 128, kFetchedTogether = 64;

  // In the first loop nothing waits for an element, so their cache misses overlap.
  void fetch_and_sort(u32 first, u32 count) {
    const SceneView& scene = context_.scene;
    Element elements[kFetchedTogether];
    for (u32 i = 0; i < count; ++i)
      if (const u32 id = wave_.hits[first + i].id; id != kNone) elements[i] = Element(scene, id);
    for (u32 i = 0, index = first; i < count; ++i, ++index) {
      if (wave_.hits[index].id == kNone) {
        if (misses_.add(index)) shade_misses();
      } else if (needs_layers(scene, wave_, index, elements[i])) {
        shade_layered(index, elements[i]);
      } else {
        sort_in(index, elements[i]);
      }
    }
  }

  void sort_in(u32 index, const Element& element) {
    Packet& packet = packets_[(element.object * 7 + element.primitive_index) % kOpenPackets];
    if (packet.rays.count > 0 &&
        (packet.object != element.object || packet.primitive != element.primitive_index))
      shade(packet);
    packet.object = element.object;
    packet.primitive = element.primitive_index;
    for (int i = 0; i < 3; ++i) packet.vertices[i][packet.rays.count] = element.vertices[i];
    const SceneView& scene = context_.scene;
    const PrimitiveLayout& primitive = element.primitive(scene);
    for (const u32 vertex : {element.vertices[0], element.vertices[2]}) {
      __builtin_prefetch(scene.positions + vertex);
      if (primitive.has_normals) __builtin_prefetch(scene.normals + (vertex + primitive.normal_offset));
      if (primitive.has_uvs[0]) __builtin_prefetch(scene.uvs + (vertex + primitive.uv_offsets[0]));
    }
    if (packet.rays.add(index)) shade(packet);
  }

  [[gnu::noinline, gnu::flatten]] void shade_misses() {
    PathHit<Floats>(context_, wave_, misses_.padded(misses_.of_lane), misses_.is_used()).leave_scene();
    misses_.count = 0;
  }

  [[gnu::noinline, gnu::flatten]] void shade(Packet& packet) {
    const Indices& rays = packet.rays;
    ElementOf<Floats> element = {};
    element.object = packet.object;
    element.primitive_index = packet.primitive;
    for (int i = 0; i < 3; ++i) element.vertices[i] = rays.padded(packet.vertices[i]);
    scatter(PathVertex<Floats, false, kHybrid>(context_, wave_, rays.padded(rays.of_lane), rays.is_used()),
            element);
    packet.rays.count = 0;
  }

  [[gnu::noinline, gnu::flatten]] void shade_layered(u32 index, const Element& element) {
    scatter(PathVertex<float, true, kHybrid>(context_, wave_, index, true), element);
  }

  template <Real F>
  void scatter(auto&& vertex, const ElementOf<F>& element) {
    const auto enqueue = [](const auto& offspring, const auto& queue) {
      if (!any(offspring.exists)) return;
      store_packed(queue.rays + *queue.count, offspring.exists, offspring.ray);
      store_packed(queue.states + *queue.count, offspring.exists, offspring.state);
      *queue.count += count_lanes(offspring.exists);
    };
    Scattered<F> out;
    vertex.scatter(element, out);
    enqueue(out.shadow, wave_.shadows);
    if (kHybrid) enqueue(out.occlusion, wave_.occlusions);
    enqueue(out.next, wave_.next);
  }

  const PathContext& context_;
  const Wave& wave_;
  Indices misses_;
  Packet packets_[kOpenPackets];
};

}  // namespace

[[gnu::flatten]] void start_paths(Device& /*device*/, const PathContext& context, const Wave& wave) {
  const int count = int(wave.range.path_count());
  for (int first = 0; first < count; first += kLanes) {
    const Ints paths = lane_numbers() + first;
    start_path<Floats>(context, wave, first, min_of(paths, Ints(count - 1)), paths < count);
  }
  start_queues(wave);
}

void shade_paths(Device& /*device*/, const PathContext& context, const Wave& wave) {
  context.is_hybrid() ? WaveShader<true>(context, wave).shade() : WaveShader<false>(context, wave).shade();
}

}  // namespace twinlight
