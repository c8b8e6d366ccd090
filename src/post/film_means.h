// What a part of the film remembers while samples are added to it.
#pragma once

#include "post/denoise/pixel_guide.h"
#include "post/film.h"

namespace twinlight {

/// The arrays hold the region's pixels in the film's order.
struct FilmMeans {
  Film film;           // shows the means as they are
  FilmRegion region;   // whole views, or rows of one
  Gathered* colors;    // null if nothing reads them again
  PixelGuide* guides;  // null unless the frame is denoised

  TL_INLINE size_t first_pixel() const { return film.pixel(0, region.first_row, region.first_view); }
  size_t pixel_count() const { return film.pixel_count(region); }
};

}  // namespace twinlight
