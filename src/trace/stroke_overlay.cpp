#include "trace/stroke_overlay.h"

#include "raster/visibility/strokes.h"

namespace twinlight {

namespace {

size_t sheet_keys(const FrameRequest& request, int fineness) {
  return Canvas::keys_per_sheet(request.width * fineness, request.height * fineness);
}

int fineness_of(const FrameRequest& request) {
  const bool has_room = 3 * max_of(request.width, request.height) <= kMaxImageSide &&
                        sheet_keys(request, 3) <= request.limits.samples_in_flight;
  return has_room && request.samples > 1 ? 3 : 1;
}

}  // namespace

size_t most_overlaid_views(const FrameRequest& request) {
  return max_of<size_t>(request.limits.samples_in_flight / sheet_keys(request, fineness_of(request)), 1);
}

StrokeOverlay draw_stroke_overlay(Device& device, const DeviceScene& scene, std::span<const View> views,
                                  const FrameRequest& request, OverlayMemory& memory) {
  if (!scene.has_strokes()) return {};
  const int fineness = fineness_of(request);
  const float scale = float(fineness);

  std::vector<Viewpoint> viewpoints;
  for (const View& view : views)
    viewpoints.push_back(Viewpoint::of(view.scaled(Vec2(scale)), scene.bounds()));
  const Buffer<Viewpoint>& on_device = memory.viewpoints = Buffer<Viewpoint>(device, viewpoints);
  Buffer<Key>& keys = memory.keys = Buffer<Key>(device, sheet_keys(request, fineness) * views.size());
  keys.fill_bytes(0);
  const auto canvas_of = [&](size_t view) {
    return Canvas::of(keys.data() + view * sheet_keys(request, fineness), on_device.data() + view, 1,
                      request.width * fineness, request.height * fineness);
  };

  const Strokes strokes(device, scene);
  for (size_t view = 0; view < views.size(); ++view)
    for (int solidity = 0; solidity < kSolidities; ++solidity)
      strokes.draw(Solidity(solidity), canvas_of(view),
                   {request.point_size * scale, request.line_width * scale});
  return {canvas_of(0), fineness};
}

}  // namespace twinlight
