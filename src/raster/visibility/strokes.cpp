#include "raster/visibility/strokes.h"

#include "raster/visibility/clip.h"

namespace twinlight {
namespace {

// One thread draws each.
template <class Target>
struct DrawStroke {
  SceneView scene;
  Canvas canvas;
  Target target;
  const StrokeRange* ranges;
  u32 range_count;
  float point_size, line_width;

  TL_INLINE void operator()(u32 item) const {
    const StrokeRange range =
        ranges[find_interval(0, range_count, item, [&](u32 i) { return ranges[i].first_item; })];
    const PlacedObject* object = scene.objects + range.object;
    if (object->stretch == 0) return;  // it is hidden
    const u32 number = range.first_number + (item - range.first_item), id = object->first_id + number;
    const Corners corners = scene.elements[object->first_element + number];
    for (int sheet = 0; sheet < canvas.sheet_count; ++sheet) {
      const Draw draw(object, canvas.viewpoints + sheet, true);
      const Projector projector = draw.projector();
      DVec3 a = projector.to_clip.point(scene.positions[corners.vertices[0]]);
      DVec3 b = projector.to_clip.point(scene.positions[corners.vertices[1]]);
      const Vec2 reach = Vec2(canvas.width, canvas.height) * 0.5f + max_of(point_size, line_width) + 1.0f;
      if (!clip(ClipVolume(draw.viewpoint, canvas, reach), a, b)) continue;
      // A stroke that lies on a slanted surface would be half inside it, so it counts as a few widths nearer.
      const float pull =
          3 * (range.topology == Topology::points ? point_size : line_width) * draw.viewpoint.inverse_focal.y;
      const auto snap = [&](Vec3 p) {
        ScreenVertex v = projector.snap(p);
        v.nearness += projector.is_orthographic ? pull : v.nearness * min_of(pull, 0.1f);
        return v;
      };
      if (range.topology == Topology::points)
        draw_point(snap(a), sheet, target.pen(id, sheet));
      else
        draw_line(snap(a), snap(b), sheet, target.pen(id, sheet));
    }
  }

  static TL_INLINE bool clip(const ClipVolume& volume, DVec3& a, DVec3& b) {
    if (!(volume.planes_outside(a) | volume.planes_outside(b))) return true;
    for (int plane = 0; plane < ClipVolume::kPlanes; ++plane) {
      const bool a_is_out = volume.distance(a, plane) < 0, b_is_out = volume.distance(b, plane) < 0;
      if (a_is_out && b_is_out) return false;
      if (a_is_out) a = volume.crossing(b, a, plane);
      if (b_is_out) b = volume.crossing(a, b, plane);
    }
    return true;
  }

  /// A square.
  TL_INLINE void draw_point(ScreenVertex at, int sheet, const auto& pen) const {
    const int size = round_to_int(point_size * kSubpixels), left = at.x - size / 2, top = at.y - size / 2;
    for (int y = next_pixel(top, canvas.height); y < next_pixel(top + size, canvas.height); ++y)
      for (int x = next_pixel(left, canvas.width); x < next_pixel(left + size, canvas.width); ++x)
        target.write(pen, canvas.index(x, y, sheet), x, y, at.nearness);
  }

  /// Steps along the longer axis, and covers as much of the other as gives the width at right angles.
  TL_INLINE void draw_line(ScreenVertex a, ScreenVertex b, int sheet, const auto& pen) const {
    const bool is_steep = abs(b.y - a.y) > abs(b.x - a.x);
    if (is_steep) {
      a = {a.y, a.x, a.nearness};
      b = {b.y, b.x, b.nearness};
    }
    const int length_limit = is_steep ? canvas.height : canvas.width,
              side_limit = is_steep ? canvas.width : canvas.height;
    if (a.x == b.x) return;
    const float per_subpixel = 1 / float(b.x - a.x), rise = float(b.y - a.y);
    const int thickness = round_to_int(line_width * kSubpixels * sqrtf(1 + square(rise * per_subpixel)));
    for (int along = next_pixel(min_of(a.x, b.x), length_limit);
         along < next_pixel(max_of(a.x, b.x), length_limit); ++along) {
      const float t = float(along * kSubpixels - a.x) * per_subpixel;

      const int edge = a.y + round_to_int(rise * t) - thickness / 2;
      for (int side = next_pixel(edge, side_limit); side < next_pixel(edge + thickness, side_limit); ++side) {
        const int x = is_steep ? side : along, y = is_steep ? along : side;
        target.write(pen, canvas.index(x, y, sheet), x, y, lerp(a.nearness, b.nearness, t));
      }
    }
  }
};

}  // namespace

Strokes::Strokes(Device& device, const DeviceScene& scene) : device_(device), scene_(scene) {
  const Scene& source = scene.source();
  std::vector<StrokeRange> ranges[kSolidities];
  for (u32 object = 0; object < source.objects.size() && scene.has_strokes(); ++object) {
    u32 number = 0;
    for (const Primitive& primitive : source.meshes[source.objects[object].mesh].primitives) {
      if (primitive.topology != Topology::triangles) {
        const int kind = int(solidity_of(source.materials[primitive.material]));
        ranges[kind].push_back({counts_[kind], object, number, primitive.topology});
        counts_[kind] += primitive.element_count;
      }
      number += primitive.element_count;
    }
  }
  for (int kind = 0; kind < kSolidities; ++kind) ranges_[kind] = Buffer<StrokeRange>(device, ranges[kind]);
}

void Strokes::draw(Solidity solidity, const Canvas& canvas, StrokeSizes sizes,
                   const FragmentTest& test) const {
  if (sizes.point == 0 && sizes.line == 0) return;
  const Buffer<StrokeRange>& ranges = ranges_[int(solidity)];
  const auto launch = [&]<class Target>(const Target& target) {
    device_.for_each(counts_[int(solidity)], DrawStroke<Target>{scene_.view(), canvas, target, ranges.data(),
                                                                u32(ranges.size()), sizes.point, sizes.line});
  };
  if (solidity == Solidity::opaque)
    launch(PlainTarget{canvas.keys});
  else
    launch(TestedTarget{scene_.view(), canvas, test});
}

}  // namespace twinlight
