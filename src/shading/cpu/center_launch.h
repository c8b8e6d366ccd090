// A CPU takes the centres of a tile's pixels in packets.
#pragma once

#include "compute/device.h"
#include "post/film.h"
#include "shading/cpu/element_packets.h"

namespace twinlight {

template <class Pass, class IdAt>
class CenterTile {
 public:
  static constexpr int kWidth = 64, kHeight = 16;

  CenterTile(const Pass& pass, FilmRegion region, IdAt id_at) : pass_(pass), region_(region), id_at_(id_at) {}

  [[gnu::flatten]] void write(int left, int top, int layer) {
    const int view = region_.first_view + layer;
    const auto empty = [&](Packet& packet) { write(packet, view); };
    for (int row = top; row < min_of(top + kHeight, region_.row_count); ++row) {
      const int y = region_.first_row + row, right = min_of(left + kWidth, pass_.film.width);
      size_t pixel = pass_.film.pixel(left, y, view);
      for (int x = left; x < right; ++x, ++pixel) {
        const u32 id = id_at_(x, row, layer);
        if (id == kNone) {
          pass_.store(pixel, {});
          continue;
        }
        Packet& packet = packets_.add(pass_.scene, id, Vec2(x, y), empty);
        packet.pixels[packet.count - 1] = pixel;
        if (packet.count == kLanes) empty(packet);
      }
    }
    packets_.empty_all(empty);
  }

 private:
  struct Packet : ElementPacket {
    size_t pixels[kLanes] = {};
  };

  [[gnu::noinline, gnu::flatten]] void write(Packet& packet, int view) const {
    packet.fill_spare_lanes();
    const auto values = pass_.values(packet.element, pass_.views[view], packet.at);
    for (int lane = 0; lane < packet.count; ++lane) pass_.store(packet.pixels[lane], lane_of(values, lane));
    packet.count = 0;
  }

  const Pass pass_;
  const FilmRegion region_;
  const IdAt id_at_;
  ElementPackets<Packet> packets_;
};

template <class Pass, class IdAt>
void launch_centers(Device& device, const Pass& pass, FilmRegion region, IdAt id_at) {
  using Tile = CenterTile<Pass, IdAt>;
  device.for_each_tile(pass.film.width, region.row_count, region.view_count, {Tile::kWidth, Tile::kHeight}, 1,
                       [&](auto tiles) {
                         Tile tile(pass, region, id_at);
                         tiles([&](int left, int top, int layer) { tile.write(left, top, layer); });
                       });
}

}  // namespace twinlight
