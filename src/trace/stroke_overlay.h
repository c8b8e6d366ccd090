// Points and lines have a size in pixels and none in the scene, so no ray can meet them. They are rasterized,
// and take the place of a camera ray's hit where they are nearer. They receive light, but cast no shadow.
#pragma once

#include "post/frame_request.h"
#include "raster/visibility/canvas.h"
#include "shading/device_scene.h"
#include "shading/element.h"

namespace twinlight {

struct StrokeOverlay {
  Canvas canvas = {};  // of the first view, with no keys if there are no strokes; the other views follow
  int fineness = 1;    // samples along a pixel's side; odd, so that one lies at the centre

  /// `hit` is that of a ray through a point of a view's picture. Its t counts lengths of `depth_per_t`.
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
    const Element element(scene, id);
    const PixelHit<float> met =
        meet(element.in_world(scene), element.primitive(scene).topology, view, view.ray_through(pixel));
    return {met.depth / depth_per_t, met.footprint.at.x, 0, id};
  }
};

struct OverlayMemory {
  Buffer<Key> keys;
  Buffer<Viewpoint> viewpoints;
};

StrokeOverlay draw_stroke_overlay(Device& device, const DeviceScene& scene, std::span<const View> views,
                                  const FrameRequest& request, OverlayMemory& memory);

}  // namespace twinlight
