#include "post/film_parts.h"

namespace twinlight {

std::vector<FilmPart> split_film(const FilmRegion& region, const Film& film, size_t most_pixels, int margin) {
  const int end_view = region.first_view + region.view_count, end_row = region.first_row + region.row_count;
  const size_t fitting_views = most_pixels / (size_t(film.width) * film.height);
  const int views = int(clamp_to<size_t>(fitting_views, 1, region.view_count));
  const int fitting_rows = int(min_of<size_t>(most_pixels / film.width, film.height)) - 2 * margin;
  const int rows = fitting_views > 0
                       ? film.height
                       : max_of(max_of(fitting_rows, 2 * margin) / kRowsPerCut, 1) * kRowsPerCut;

  std::vector<FilmPart> parts;
  for (int view = region.first_view; view < end_view; view += views) {
    for (int row = region.first_row; row < end_row; row += rows) {
      const FilmRegion own = {view, min_of(views, end_view - view), row, min_of(rows, end_row - row)};
      const int top = max_of(row - margin, 0), bottom = min_of(row + own.row_count + margin, film.height);
      parts.push_back({own, {view, own.view_count, top, bottom - top}});
    }
  }
  return parts;
}

}  // namespace twinlight
