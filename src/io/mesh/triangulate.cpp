#include "io/mesh/triangulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"

namespace twinlight {
namespace {

class Polygon {
 public:
  explicit Polygon(std::span<const Vec3> corners) : corners_(corners) {
    for (u32 i = 2; i < corners.size(); ++i) normal_ += twice_area(0, i - 1, i);
  }

  /// Positive if the three run the same way round as the whole.
  double turn(u32 a, u32 b, u32 c) const { return glm::dot(normal_, twice_area(a, b, c)); }

  // A corner that coincides with one of the ear's is where the outline touches itself.
  bool is_ear(u32 a, u32 b, u32 c, std::span<const u32> left) const {
    const auto is_in_the_way = [&](u32 other) {
      const Vec3 place = corners_[other];
      return place != corners_[a] && place != corners_[b] && place != corners_[c] && turn(a, b, other) >= 0 &&
             turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
    };
    return turn(a, b, c) >= 0 && std::ranges::none_of(left, is_in_the_way);
  }

 private:
  DVec3 twice_area(u32 a, u32 b, u32 c) const {
    return glm::cross(DVec3(corners_[b]) - DVec3(corners_[a]), DVec3(corners_[c]) - DVec3(corners_[a]));
  }

  std::span<const Vec3> corners_;
  DVec3 normal_ = {0, 0, 0};
};

// Meisters 1975, "Polygons Have Ears". One that crosses itself may have none left, and ends in a fan.
void clip_ears(const Polygon& polygon, u32 count, std::vector<u32>& triangles) {
  std::vector<u32> left(count);
  std::iota(left.begin(), left.end(), 0);
  // Only a new neighbour makes a corner an ear. Trying it on every round would take cubic time.
  std::vector<bool> is_refused(count);
  for (size_t at = 0, refusals = 0; left.size() > 3 && refusals < left.size(); at = (at + 1) % left.size()) {
    const size_t tip = (at + 1) % left.size();
    const u32 a = left[at], b = left[tip], c = left[(at + 2) % left.size()];
    is_refused[b] = is_refused[b] || !polygon.is_ear(a, b, c, left);
    refusals = is_refused[b] ? refusals + 1 : 0;
    if (refusals > 0) continue;
    is_refused[a] = is_refused[c] = false;
    triangles.insert(triangles.end(), {a, b, c});
    left.erase(left.begin() + std::ptrdiff_t(tip));
  }
  for (size_t i = 2; i < left.size(); ++i) triangles.insert(triangles.end(), {left[0], left[i - 1], left[i]});
}

}  // namespace

void triangulate(std::span<const Vec3> corners, std::vector<u32>& triangles) {
  const Polygon polygon(corners);
  const auto count = u32(corners.size());
  bool is_fan = true;
  for (u32 i = 2; i < count; ++i) is_fan &= !(polygon.turn(0, i - 1, i) < 0);
  if (is_fan) {
    for (u32 i = 2; i < count; ++i) triangles.insert(triangles.end(), {0, i - 1, i});
    return;
  }
  if (count > kMostConcaveCorners)
    throw FileError(
        fmt::format("a concave polygon has {} corners, and the limit is {}", count, kMostConcaveCorners));
  clip_ears(polygon, count, triangles);
}

}  // namespace twinlight
