// Cuts a film into parts that fit in memory.
#pragma once

#include <vector>

#include "post/film.h"

namespace twinlight {

/// Parts are cut at multiples of this many rows.
inline constexpr int kRowsPerCut = 4;

/// Whole views, or rows of one view. Either way its pixels follow one another on the film.
struct FilmPart {
  FilmRegion own;
  FilmRegion padded;  // with the rows around it that a filter reads
};

/// Covers `region`, in order. A padded part has at most `most_pixels`, unless it would then be mostly
/// padding. `margin` is a multiple of kRowsPerCut.
std::vector<FilmPart> split_film(const FilmRegion& region, const Film& film, size_t most_pixels, int margin);

}  // namespace twinlight
