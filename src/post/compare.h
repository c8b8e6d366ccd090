// How far two pictures are apart.
#pragma once

#include <span>
#include <vector>

#include "io/read_picture.h"

namespace twinlight {

/// Over every channel of every pixel, with 8-bit and 16-bit values counted from 0 to 1. A NaN equals another
/// NaN, and is infinitely far from any number.
struct Difference {
  double rmse = 0;
  double largest = 0;

  /// In decibels, for a peak of 1. Infinite for equal pictures.
  double psnr() const { return -20 * std::log10(rmse); }
};

/// Of two 8-bit pictures of one shape.
Difference compare(std::span<const u8> a, std::span<const u8> b);

/// Of two pictures of one size. Where their channels differ, grey stands for red, green and blue, and a
/// missing alpha is 1.
Difference compare(const Picture& a, const Picture& b);

/// Opaque RGBA of each pixel's largest error: black for none, then purple and orange, up to pale yellow for
/// the largest finite one.
std::vector<u32> heat_map(const Picture& a, const Picture& b);

}  // namespace twinlight
