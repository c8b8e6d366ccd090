// A thread for each tile, which shades in packets. Most pixels see nothing or one opaque element, and those
// skip the compositor.

#include "raster/resolve/compositor.h"
#include "shading/cpu/element_packets.h"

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
  explicit TileResolver(const ResolveJob& job)
      : steps_{job},
        has_all_samples_(job.is_first_group && job.is_last_group && job.sample_count == kSamples &&
                         job.shader.wants_color && !job.film.albedo &&
                         (!kLayered || job.layers.is_first_round)),
        blank_(job.film.developed(Gathered())) {
    for (int sample = kSamples - 1; sample >= 0; --sample) middle_ += job.offsets[sample] * (1.0f / kSamples);
  }

  [[gnu::flatten]] void resolve(int left, int top, int view) {
    view_ = view;
    count_ = 0;
    const int right = min_of(left + kTileWidth, steps_.film.width),
              bottom = min_of(top + kTileHeight, steps_.region.row_count);
    for (int band = top; band < bottom; band += kBandRows)
      for (int x = left; x < right; x += kBlockWidth)
        take_block(x, band, min_of(right - x, kBlockWidth), min_of(bottom - band, kBandRows));

    for (int layer = 0; layer <= Steps::kOpaqueLayer; ++layer) {
      if (kLayered && layer == Steps::kOpaqueLayer)
        keep_pixels([&](const Pixel& pixel) { return !steps_.postpone(pixel); });
      for (Pixel& pixel : std::span(pixels_, count_))
        steps_.for_each_share(pixel, steps_.view_on_host(view), layer,
                              [&](u32 id, const Share& share) { enqueue(&pixel, id, share); });
      packets_.empty_all([&](Packet& packet) { shade(packet); });
    }
    keep_pixels([&](Pixel& pixel) { return steps_.end(pixel); });
    for (int first = 0; first < count_; first += kLanes) develop(first);
  }

 private:
  using Steps = Compositor<kSamples, kLayered>;
  using Pixel = typename Steps::Pixel;
  using Share = typename Steps::Share;

  struct Packet : ElementPacket {
    Pixel* pixels[kLanes] = {};
    Share shares[kLanes] = {};
    u32 whole_lanes = 0;  // each is all of its pixel, and has this in place of those two
    size_t on_film[kLanes] = {};
  };

  // A block's keys are one cache line of each sample.
  static constexpr int kBlockWidth = kLanes / kBandRows;

  static Ints ids_of(const Key* keys) {
    const Ints::Vector a = Ints::load(keys).v, b = Ints::load(keys + kLanes / 2).v;
    return ~__builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14);
  }

  void take_block(int x, int y, int width, int height) {
    const Film& film = steps_.film;
    const auto index_of = [&](int sample) { return steps_.canvas.index(x, y, view_ * kSamples + sample); };
    Ints ids = int(kNone), is_plain = 0;
    if (has_all_samples_) {
      ids = ids_of(steps_.canvas.keys + index_of(0));
      is_plain = film.background.kind == BackgroundKind::environment ? ids != int(kNone) : Ints(-1);
      for (int sample = 0; sample < kSamples; ++sample) {
        is_plain = is_plain && ids_of(steps_.canvas.keys + index_of(sample)) == ids;
        if (kLayered) is_plain = is_plain && ids_of(steps_.layers.keys + index_of(sample)) == int(kNone);
      }
    }
    const size_t corner = film.pixel(x, steps_.region.first_row + y, steps_.region.first_view + view_);
    if (!kLayered && width * height == kLanes && !any(!is_plain || ids != int(kNone))) {
      for (int row = 0; row < kBandRows; ++row)
        for (int column = 0; column < kBlockWidth; ++column)
          film.store(corner + size_t(row) * film.width + column, blank_);
      return;
    }
    for (int column = 0; column < width; ++column)
      for (int row = 0; row < height; ++row) {
        const int lane = column * kBandRows + row;
        if (!is_plain[lane]) {
          count_ += steps_.begin(pixels_[count_], x + column, y + row, view_);
          continue;
        }
        if (kLayered)  // so that no later round draws here
          for (int sample = 0; sample < kSamples; ++sample)
            steps_.layers.ceilings[index_of(sample) + lane] = 0;
        const size_t on_film = corner + size_t(row) * film.width + column;
        if (u32(ids[lane]) == kNone)
          film.store(on_film, blank_);
        else
          enqueue_whole(on_film, ids[lane], Vec2(x + column, y + row) + middle_);
      }
  }

  void keep_pixels(auto keeps) {
    int kept = 0;
    for (int i = 0; i < count_; ++i)
      if (keeps(pixels_[i]) && kept++ != i) pixels_[kept - 1] = pixels_[i];
    count_ = kept;
  }

  Packet& add_lane(u32 id, Vec2 at) {
    return packets_.add(steps_.shader.scene, id, at, [&](Packet& packet) { shade(packet); });
  }

  void enqueue_whole(size_t on_film, u32 id, Vec2 at) {
    Packet& packet = add_lane(id, at);
    packet.on_film[packet.count - 1] = on_film;
    packet.whole_lanes |= 1 << (packet.count - 1);
    if (packet.count == kLanes) shade(packet);
  }

  void enqueue(Pixel* pixel, u32 id, const Share& share) {
    Packet& packet = add_lane(id, share.middle);
    const int lane = packet.count - 1;
    packet.pixels[lane] = pixel;
    // Member by member: a wide copy would wait for the narrow stores that made the share.
    Share& kept = packet.shares[lane];
    kept.samples = share.samples;
    kept.reaching.direct = share.reaching.direct;
    if (kLayered) kept.reaching.through_glass = share.reaching.through_glass;
    if (packet.count == kLanes) shade(packet);
  }

  [[gnu::noinline, gnu::flatten]] void shade(Packet& packet) {
    packet.fill_spare_lanes();
    const FragmentOf<Floats> all =
        shade_lanes(steps_.shader, packet.element, steps_.view_on_host(view_), view_, packet.at);
    const Film& film = steps_.film;
    const Vec3Of<Floats> black(0.0f), shown = film.display && !all.is_unlit ? film.shown(all.color) : black;
    if (packet.whole_lanes) {
      const GatheredOf<Floats> light = all.is_unlit ? GatheredOf<Floats>{black, 0.0f, all.color, 1.0f}
                                                    : GatheredOf<Floats>{all.color, 1.0f};
      const Developed<Floats> whole = film.developed(light, shown);
      for (u32 lanes = packet.whole_lanes; lanes;) {
        const int lane = take_lowest(lanes);
        film.store(packet.on_film[lane], {lane_of(whole.color, lane), u32(whole.display[lane])});
      }
    }
    for (u32 lanes = ((1u << packet.count) - 1) & ~packet.whole_lanes; lanes;) {
      const int lane = take_lowest(lanes);
      steps_.add(*packet.pixels[lane], packet.shares[lane],
                 {lane_of(all.color, lane), lane_of(all.albedo, lane), lane_of(all.transmitted, lane),
                  all.opacity[lane], all.is_unlit},
                 [&] { return lane_of(shown, lane); });
    }
    packet.count = 0;
    packet.whole_lanes = 0;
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
  const bool has_all_samples_;  // and nothing is wanted but their colour
  const Developed<float> blank_;
  Vec2 middle_ = Vec2(0);  // of a pixel's samples
  int view_ = 0, count_ = 0;
  Pixel pixels_[kTileWidth * kTileHeight] = {};
  ElementPackets<Packet> packets_;
};

template <int kSamples, bool kLayered>
void launch(Device& device, const ResolveJob& job) {
  device.for_each_tile(job.film.width, job.region.row_count, job.region.view_count, {kTileWidth, kTileHeight},
                       4, [&](auto tiles) {
                         TileResolver<kSamples, kLayered> resolver(job);
                         tiles([&](int left, int top, int view) { resolver.resolve(left, top, view); });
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
