// A thread for each tile. It sorts the tile's fragments into packets of one primitive of one object, so that
// a packet's lanes share their material and take the same branches.

#include "compute/cpu/lane_vectors.h"
#include "raster/resolve/compositor.h"

namespace twinlight {
namespace {

constexpr int kTileWidth = 32, kTileHeight = 16;

[[gnu::noinline, gnu::flatten]] FragmentOf<Floats> shade_lanes(const FragmentShader& shader,
                                                               const ElementOf<Floats>& element,
                                                               const View& view, int view_index,
                                                               const Vec2Of<Floats>& pixel) {
  return shader.shade<Features::all, true>(element, view, view_index, pixel);
}

template <int kSamples, bool kLayered>
class TileResolver {
 public:
  explicit TileResolver(const ResolveJob& job) : steps_{job} {}

  [[gnu::flatten]] void resolve(int left, int top, int view) {
    view_ = view, count_ = 0;
    const int right = min_of(left + kTileWidth, steps_.film.width),
              bottom = min_of(top + kTileHeight, steps_.region.row_count);
    for (int band = top; band < bottom; band += kBandRows)
      for (int x = left; x < right; ++x)
        for (int y = band; y < min_of(band + kBandRows, bottom); ++y)
          count_ += steps_.begin(pixels_[count_], x, y, view);

    for (int layer = 0; layer <= Steps::kOpaqueLayer; ++layer) {
      if (kLayered && layer == Steps::kOpaqueLayer)
        keep_pixels([&](const Pixel& pixel) { return !steps_.postpone(pixel); });
      for (Pixel& pixel : std::span(pixels_, count_))
        steps_.for_each_share(pixel, steps_.view_on_host(view), layer,
                              [&](u32 id, const Share& share) { enqueue(pixel, id, share); });
      for (Packet& packet : packets_)
        if (packet.count > 0) shade(packet);
    }
    keep_pixels([&](Pixel& pixel) { return steps_.end(pixel); });
    for (int first = 0; first < count_; first += kLanes) develop(first);
  }

 private:
  using Steps = Compositor<kSamples, kLayered>;
  using Pixel = typename Steps::Pixel;
  using Share = typename Steps::Share;

  struct Packet {
    ElementOf<Floats> element = {};
    Vec2Of<Floats> at = Vec2(0);
    int count = 0;
    Pixel* pixels[kLanes] = {};
    Share shares[kLanes] = {};
  };
  static constexpr u32 kOpenPackets = 16;

  void keep_pixels(auto keeps) {
    int kept = 0;
    for (int i = 0; i < count_; ++i)
      if (keeps(pixels_[i]) && kept++ != i) pixels_[kept - 1] = pixels_[i];
    count_ = kept;
  }

  void enqueue(Pixel& pixel, u32 id, const Share& share) {
    if (id != last_id_) last_id_ = id, last_element_ = Element(steps_.shader.scene, id);
    const Element& element = last_element_;
    Packet& packet = packets_[(element.object * 7 + element.primitive_index) % kOpenPackets];
    if (packet.count > 0 && (packet.element.object != element.object ||
                             packet.element.primitive_index != element.primitive_index))
      shade(packet);
    const int lane = packet.count++;
    packet.element.object = element.object, packet.element.primitive_index = element.primitive_index;
    for (int i = 0; i < 3; ++i) packet.element.vertices[i].v[lane] = int(element.vertices[i]);
    packet.at.x.v[lane] = share.middle.x, packet.at.y.v[lane] = share.middle.y;
    packet.pixels[lane] = &pixel;
    // Member by member: a wide copy would wait for the narrow stores that made the share.
    Share& kept = packet.shares[lane];
    kept.samples = share.samples, kept.reaching.direct = share.reaching.direct;
    if (kLayered) kept.reaching.through_glass = share.reaching.through_glass;
    if (packet.count == kLanes) shade(packet);
  }

  [[gnu::noinline, gnu::flatten]] void shade(Packet& packet) {
    if (packet.count < kLanes) {  // spare lanes repeat the first
      const Ints is_used = lane_numbers() < packet.count;
      for (Ints& vertices : packet.element.vertices) vertices = select(is_used, vertices, vertices[0]);
      packet.at = select(is_used, packet.at, widened(lane_of(packet.at, 0)));
    }
    const FragmentOf<Floats> all =
        shade_lanes(steps_.shader, packet.element, steps_.view_on_host(view_), view_, packet.at);
    for (int lane = 0; lane < packet.count; ++lane)
      steps_.add(*packet.pixels[lane], packet.shares[lane],
                 {lane_of(all.color, lane), lane_of(all.albedo, lane), lane_of(all.transmitted, lane),
                  all.opacity[lane], all.is_unlit});
    packet.count = 0;
  }

  void develop(int first) const {
    static_assert(sizeof(Pixel) % sizeof(Vec4) == 0);
    const int count = min_of(count_ - first, kLanes);
    const Ints rows = min_of(lane_numbers(), Ints(count - 1)) * int(sizeof(Pixel) / sizeof(Vec4));
    const PixelSum& sum = pixels_[first].sum;
    const auto row = [&](const Vec3& start) { return gather(reinterpret_cast<const Vec4*>(&start), rows); };
    const Vec4Of<Floats> lit = row(sum.light.lit), unlit = row(sum.light.unlit);
    const GatheredOf<Floats> light = {lit, lit.w, unlit, unlit.w};
    const Developed<Floats> all = kSamples == 1
                                      ? steps_.film.developed(light)
                                      : steps_.film.developed(light, Vec3Of<Floats>(row(sum.shown)));
    for (int lane = 0; lane < count; ++lane)
      steps_.film.store(steps_.on_film(pixels_[first + lane]),
                        {lane_of(all.color, lane), u32(all.display[lane])});
  }

  const Steps steps_;
  int view_ = 0, count_ = 0;
  u32 last_id_ = kNone;
  Element last_element_ = {};
  Pixel pixels_[kTileWidth * kTileHeight] = {};
  Packet packets_[kOpenPackets];
};

template <int kSamples, bool kLayered>
void launch(Device& device, const ResolveJob& job) {
  const int across = divide_up(job.film.width, kTileWidth),
            down = divide_up(job.region.row_count, kTileHeight);
  device.for_each_range(u32(across) * down * job.region.view_count, 4, [&](u32 first, u32 end) {
    TileResolver<kSamples, kLayered> resolver(job);
    for (int tile = int(first); tile < int(end); ++tile)
      resolver.resolve(tile % across * kTileWidth, tile / across % down * kTileHeight, tile / across / down);
  });
}

}  // namespace

void resolve(Device& device, const ResolveJob& job) {
  if (job.layers.keys)
    launch<kGroupSamples, true>(device, job);
  else
    (job.sample_weight == 1 ? launch<1, false> : launch<kGroupSamples, false>)(device, job);
}

}  // namespace twinlight
