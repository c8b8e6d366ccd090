#include "trace/center_rays.h"

#include "bvh/trace_rays.h"
#include "compute/buffer.h"
#include "shading/center_passes.h"
#include "trace/shows_at_all.h"

namespace twinlight {
namespace {

constexpr u32 kMostLayers = 65535;  // of one launch

struct RegionIds {
  u32* ids;
  int width, row_count;

  TL_INLINE u32& operator()(int x, int row, int layer) const {
    return ids[(size_t(layer) * row_count + row) * width + x];
  }
};

struct TraceCenter {
  TreeView tree;
  StrokeOverlay strokes;
  const View* views;
  FilmRegion region;
  ShowsAtAll is_solid;
  RegionIds id_at;

  TL_INLINE Ray ray(int x, int row, int layer) const {
    const PixelRay through = views[region.first_view + layer].ray_through(Vec2(x, region.first_row + row));
    return {through.origin, kInfinity, through.direction, 0};
  }

  TL_INLINE void finish(int x, int row, int layer, Hit hit) const {
    const int view = region.first_view + layer;
    const Vec2 pixel(x, region.first_row + row);
    id_at(x, row, layer) =
        strokes.canvas.keys ? strokes.nearer(hit, is_solid.scene, views[view], view, pixel, 1).id : hit.id;
  }
};

}  // namespace

void trace_center_passes(Device& device, const PathContext& context, int view_count, u32 pixels_in_flight) {
  const Film& film = context.film;
  const u32 rows_that_fit = max_of(pixels_in_flight / film.width, 1u);
  const int rows = int(min_of<u32>(rows_that_fit, film.height));
  const int views = min_of(int(clamp_to(rows_that_fit / film.height, 1u, kMostLayers)), view_count);
  const Buffer<u32> ids(device, size_t(views) * rows * film.width);
  for (int view = 0; view < view_count; view += views)
    for (int row = 0; row < film.height; row += rows) {
      const FilmRegion region = {view, min_of(views, view_count - view), row,
                                 min_of(rows, film.height - row)};
      const RegionIds id_at = {ids.data(), film.width, region.row_count};
      const TraceCenter job = {context.tree, context.strokes, context.views, region, {context.scene}, id_at};
      const auto trace = context.two_sided ? trace_pixels<Query::closest, TraceCenter>
                                           : trace_pixels<Query::visible, TraceCenter>;
      trace(device, job, film.width, region.row_count, region.view_count);
      write_center_passes(device, context.scene, context.views, film, region, id_at);
    }
}

}  // namespace twinlight
