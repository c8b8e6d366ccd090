// From a patch and the mesh's positions to a cluster and its bounds.
#pragma once

#include "raster/clusters/carve.h"

namespace twinlight {

/// Keeps bounds conservative in spite of rounding.
inline constexpr float kSlack = 1.001f;

TL_INLINE void gather_cluster(auto& team, const Carving& carving, const Patch& patch, Cluster& cluster) {
  const u32 first_element = carving.chunks[patch.chunk].first_element;
  const Vec3 spare = carving.position(first_element + carving.numbers[patch.first], 0);
  team.for_each(kClusterVertices, [&](int v) { cluster.positions.set(v, spare); });
  team.for_each(kClusterTriangles, [&](int t) {
    const u32 triangle = t < int(patch.count) ? carving.corners[patch.first + t] : 0;
    cluster.triangles[t] = triangle & ~(kNewVertex * 0x010101);
    for (int c = 0; c < 3; ++c)
      if (const int byte = corner_of(triangle, c); byte & kNewVertex)
        cluster.positions.set(byte ^ int(kNewVertex),
                              carving.position(first_element + carving.numbers[patch.first + t], c));
  });
}

/// A team's working memory for one cluster.
class Fitter {
 public:
  /// The one to fit.
  TL_INLINE Cluster& cluster() { return cluster_; }

  /// Keeps the members of `bounds` that do not depend on positions. A cluster is coarse if its surface could
  /// cover a square of `fine_side` pixels a side.
  TL_INLINE ClusterBounds fit(auto& team, ClusterBounds bounds, float fine_side) {
    const Vec3 center = enclosing_center(team, cluster_.positions);
    const float radius = sqrtf(largest_float(
        team, kClusterVertices, [&](int v) { return length_squared(cluster_.positions[v] - center); }));
    const float rounding = 1e-6f * largest(abs_of(center));  // of a transformed vertex
    bounds.sphere = {center, radius * kSlack + rounding};

    // In units of the radius, areas stay within the range of a float at any scale.
    const float scale = 1 / max_of(radius, 1e-30f);
    team.for_each(kClusterTriangles, [&](int t) {
      const auto corner = [&](int c) { return cluster_.positions[corner_of(cluster_.triangles[t], c)]; };
      const Vec3 ab = (corner(1) - corner(0)) * scale, ac = (corner(2) - corner(0)) * scale,
                 normal = cross(ab, ac);
      const float size = length(normal);
      normals_.set(t, normal * (1 / max_of(size, 1e-30f)));
      areas_[t] = size / 2;
      longest_edges_[t] = max_of(max_of(length_squared(ab), length_squared(ac)), length_squared(ac - ab));
    });
    fit_cone(team, bounds);

    constexpr float kAreaUnits = 1 << 20;
    const float longest_edge =
        sqrtf(largest_float(team, kClusterTriangles, [&](int t) { return longest_edges_[t]; }));
    const u32 area = team.sum(kClusterTriangles, [&](int t) { return int(areas_[t] * kAreaUnits); });
    bounds.fine_limit = min_of(min_of((kMaxSpanSide - 1) / (longest_edge * radius + rounding),
                                      kMaxFineRadius / bounds.sphere.radius),
                               fine_side * scale / sqrtf(float(area) / kAreaUnits));
    return bounds;
  }

 private:
  // In pixels. A cluster this small that touches the viewport lies inside the guard band.
  static constexpr float kMaxFineRadius = 1024;

  // Floats that are not negative are ordered as their bits are.
  static TL_INLINE float largest_float(auto& team, int count, auto value_of) {
    return float_from(team.largest(count, [&](int i) { return bits_of(fabsf(value_of(i))); }));
  }

  // Near the centre of the smallest sphere around the points. Starts between two distant ones, then takes
  // ever shorter steps towards the farthest: Badoiu and Clarkson 2003, "Smaller Core-Sets for Balls".
  template <int kCount>
  static TL_INLINE Vec3 enclosing_center(auto& team, const Points<kCount>& points) {
    constexpr int kSteps = 12, kFirstDivisor = 6;
    const auto farthest_from = [&](Vec3 from) {
      return team.largest(kCount, [&](int i) { return make_rank(length_squared(points[i] - from), i); });
    };
    const Vec3 end = points[index_in(farthest_from(points[0]))];
    Vec3 center = lerp(end, points[index_in(farthest_from(end))], 0.5f), best = center;
    u32 best_rank = kLastRank;
    for (int step = 0; step < kSteps; ++step) {
      const u32 rank = farthest_from(center);
      if (rank < best_rank) {
        best_rank = rank;
        best = center;
      }
      center = lerp(center, points[index_in(rank)], 1 / float(step + kFirstDivisor));
    }
    return best;
  }

  TL_INLINE void fit_cone(auto& team, ClusterBounds& bounds) {
    // Triangles without area borrow the normal of the largest.
    const int largest =
        index_in(team.largest(kClusterTriangles, [&](int t) { return make_rank(areas_[t], t); }));
    team.for_each(kClusterTriangles, [&](int t) {
      if (areas_[t] == 0 && t != largest) normals_.set(t, normals_[largest]);
    });
    const Vec3 middle = enclosing_center(team, normals_),
               axis = middle * (1 / max_of(length(middle), 1e-30f));
    const float deviation =
        largest_float(team, kClusterTriangles, [&](int t) { return 1 - dot(normals_[t], axis); });
    bounds.cone_axis = axis;
    bounds.cone_cutoff = sqrtf(1 - square(max_of(1 - deviation, 0.0f))) + (kSlack - 1);
  }

  Cluster cluster_;
  Points<kClusterTriangles> normals_;
  float areas_[kClusterTriangles], longest_edges_[kClusterTriangles];  // the latter squared
};

}  // namespace twinlight
