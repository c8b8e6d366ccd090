// The CPU's first stage: one thread's culled and projected triangles, listed by the tiles that they touch.
#pragma once

#include <vector>

#include "compute/cpu/lane_vectors.h"
#include "raster/visibility/clip.h"
#include "raster/visibility/cull.h"

namespace twinlight {

class alignas(128) Bins {
 public:
  /// Tiles count row by row through some consecutive sheets.
  void reset(size_t tile_count) {
    triangles_.clear();
    if (tiles_.size() < tile_count) tiles_.resize(tile_count);
  }

  void add_run(const DrawList& list, const ClusterRun& run, int sheet, int first_tile) {
    const Draw draw = list.draw(run.object, sheet);
    if (lies_beside(list.clusters.groups[run.group].sphere, draw, list.canvas)) return;
    for (u32 index = run.first; index < run.end; ++index) {
      const ClusterBounds& bounds = list.clusters.bounds[index];
      const ClusterClass kind = classify(bounds, draw, list.canvas);
      if (kind == ClusterClass::culled) continue;
      const Cluster& cluster = list.clusters.clusters[index];
      const u32* numbers = list.clusters.numbers + bounds.first_number;
      const auto id_of = [&](u32 triangle) { return draw.object.first_id + numbers[place_of(triangle)]; };
      const auto emit = [&](const ScreenTriangle& t) { add(t, list.canvas, first_tile); };
      const Facing facing = draw.facing(bounds.is_double_sided);
      if (kind == ClusterClass::fine) {
        project_fine(cluster, draw.projector(), facing, list.canvas, id_of, emit);
        continue;
      }
      if (lies_beside(bounds.sphere, draw, list.canvas)) continue;
      const Clipper clipper(draw, list.canvas);
      for (int t = 0; t < kClusterTriangles && !is_spare(cluster.triangles[t], t); ++t)
        clipper.clip(cluster, cluster.triangles[t], facing, id_of(cluster.triangles[t]), emit);
    }
  }

  /// Visits a tile's triangles, and forgets them.
  template <class Visit>
  void drain(int tile, Visit visit) {
    for (const u32 index : tiles_[tile]) visit(triangles_[index]);
    tiles_[tile].clear();
  }

 private:
  // Unlike classify(), this also drops what crosses the eye's plane off to one side.
  static bool lies_beside(const Extent& extent, const Draw& draw, const Canvas& canvas) {
    const Viewpoint& view = draw.viewpoint;
    const SeenSphere sphere(extent, draw);
    const Vec2 low = (-2.0f - view.center) * view.inverse_focal,
               high = (Vec2(canvas.width, canvas.height) + 1.0f - view.center) * view.inverse_focal;
    const auto is_past = [&](float at, float edge) {
      const float gap = at - (view.is_orthographic ? edge : edge * sphere.center.z);
      return gap > 1.001f * sphere.radius * (view.is_orthographic ? 1 : sqrtf(1 + square(edge)));
    };
    return is_past(sphere.center.x, high.x) || is_past(-sphere.center.x, -low.x) ||
           is_past(sphere.center.y, high.y) || is_past(-sphere.center.y, -low.y);
  }

  // Which triangles survive is as good as random, so each test compacts a list instead of branching.
  static void project_fine(const Cluster& cluster, const Projector& projector, Facing facing,
                           const Canvas& canvas, auto id_of, auto emit) {
    int x[kClusterVertices], y[kClusterVertices];
    float nearness[kClusterVertices];
    u32 cells[kClusterVertices];
    for (int i = 0; i < kClusterVertices; i += kLanes) {
      const auto& positions = cluster.positions;
      const ScreenPoint<Floats> v = projector.project(Vec3Of<Floats>(
          Floats::load(positions.x + i), Floats::load(positions.y + i), Floats::load(positions.z + i)));
      v.x.store(x + i);
      v.y.store(y + i);
      v.nearness.store(nearness + i);
      (next_pixel(v.x, canvas.width) | next_pixel(v.y, canvas.height) << 16).store(cells + i);
    }
    const auto assemble = [&](u32 triangle, u32 id) {
      const auto vertex = [&](int i) { return ScreenVertex{x[i], y[i], nearness[i]}; };
      return ScreenTriangle{vertex(corner_of(triangle, 0)), vertex(corner_of(triangle, 1)),
                            vertex(corner_of(triangle, 2)), id};
    };

    u32 survivors[kClusterTriangles];
    int boxed = 0, kept = 0;
    for (const u32 t : cluster.triangles) {
      survivors[boxed] = t;
      boxed += has_pixel_in_box(cells[corner_of(t, 0)], cells[corner_of(t, 1)], cells[corner_of(t, 2)]);
    }
    for (int i = 0; i < boxed; ++i) {
      const u32 triangle = survivors[i];
      const int area = double_area<int>(assemble(triangle, 0));
      survivors[kept] = area > 0 ? triangle : reversed(triangle);
      kept += facing.keeps(area);
    }
    for (int i = 0; i < kept; ++i) emit(assemble(survivors[i], id_of(survivors[i])));
  }

  void add(const ScreenTriangle& t, const Canvas& canvas, int first_tile) {
    const PixelBox box = pixel_box(t, canvas);
    const u32 index = u32(triangles_.size());
    triangles_.push_back(t);
    const auto tile_of = [](int pixel) { return int(u32(pixel) / kTileSize); };
    const int left = tile_of(box.x), right = tile_of(box.x + box.width - 1);
    const int top = tile_of(box.y), bottom = tile_of(box.y + box.height - 1);
    const bool may_miss_tiles = right - left + bottom - top > 2;
    for (int row = top; row <= bottom; ++row)
      for (int column = left; column <= right; ++column)
        if (!may_miss_tiles ||
            edges_from<i64>(t, column * kTileSize, row * kTileSize).may_reach(kTileSize, kTileSize))
          tiles_[first_tile + row * tile_of(canvas.pitch) + column].push_back(index);
  }

  std::vector<ScreenTriangle> triangles_;
  std::vector<std::vector<u32>> tiles_;
};

}  // namespace twinlight
