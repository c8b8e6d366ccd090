// Points and lines have a size in pixels and none in the scene, so no ray can meet them. They are rasterized,
// and take the place of a camera ray's hit where they are nearer. They receive light, but cast no shadow.
#pragma once

#include "post/frame_request.h"
#include "raster/visibility/canvas.h"
#include "shading/device_scene.h"
#include "shading/element.h"

namespace twinlight {

/// Where the ray through a point of a picture meets an element that was drawn there. The hit's t counts
/// lengths of `depth_per_t`.
TL_INLINE Hit hit_on(const SceneView& scene, u32 id, const View& view, Vec2 pixel, float depth_per_t) {
  const Element element(scene, id);
  const PixelHit<float> met =
      meet(element.in_world(scene), element.primitive(scene).topology, view, view.ray_through(pixel));
  return {met.depth / depth_per_t, met.footprint.at.x, met.footprint.at.y, id};
}

struct StrokeOverlay {
  Canvas canvas = {};  // of the first view, with no keys if there are no strokes; the other views follow
  int fineness = 1;    // samples along a pixel's side; odd, so that one lies at the centre

  /// `hit` is that of a ray through a point of a view's picture, with its t as in hit_on.
  TL_INLINE Hit nearer(Hit hit, const SceneView& scene, const View& view, int view_index, Vec2 pixel,
                       float depth_per_t) const {
    const auto sample = [&](float at, int size) {
      return clamp_from_zero(int((at + 0.5f) * float(fineness)), size - 1);
    };
    const u32 index = canvas.index(sample(pixel.x, canvas.width), sample(pixel.y, canvas.height), 0);
    const Key key = canvas.keys[size_t(view_index) * canvas.key_count() + index];
    const u32 id = id_in(key);
    if (id == kNone ||
        (hit.id != kNone && hit.t * depth_per_t < canvas.viewpoints[view_index].depth_at(nearness_in(key))))
      return hit;
    return hit_on(scene, id, view, pixel, depth_per_t);
  }
};

struct OverlayMemory {
  Buffer<Key> keys;
  Buffer<Viewpoint> viewpoints;
};

/// How many views of one overlay fit the limit on memory.
size_t most_overlaid_views(const FrameRequest& request);

StrokeOverlay draw_stroke_overlay(Device& device, const DeviceScene& scene, std::span<const View> views,
                                  const FrameRequest& request, OverlayMemory& memory);

}  // namespace twinlight
