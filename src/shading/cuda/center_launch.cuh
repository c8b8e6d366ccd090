// A GPU has a thread for the centre of each pixel.
#pragma once

#include "compute/device.h"
#include "post/film.h"
#include "shading/element.h"

namespace twinlight {

template <class Pass, class IdAt>
struct CenterPixel {
  Pass pass;
  FilmRegion region;
  IdAt id_at;

  TL_INLINE void operator()(int x, int row, int layer) const {
    const int y = region.first_row + row, view = region.first_view + layer;
    const u32 id = id_at(x, row, layer);
    typename Pass::Values values = {};
    if (id != kNone) values = pass.values(Element(pass.scene, id), pass.views[view], Vec2(x, y));
    pass.store(pass.film.pixel(x, y, view), values);
  }
};

template <class Pass, class IdAt>
void launch_centers(Device& device, const Pass& pass, FilmRegion region, IdAt id_at) {
  device.for_each_pixel(pass.film.width, region.row_count, region.view_count,
                        CenterPixel<Pass, IdAt>{pass, region, id_at});
}

}  // namespace twinlight
