// Renders the window's orders on one device.
#pragma once

#include "viewer/frame.h"
#include "viewer/pacing.h"

namespace twinlight::viewer {

/// What lies under a pixel.
struct Pick {
  std::string object, material;        // names
  u32 object_id = 0, material_id = 0;  // as in the passes; 0 if there is nothing
  DVec3 position = {0, 0, 0};
};

/// For one thread. Any call may throw DeviceError or UsageError.
class Painter {
 public:
  Painter(const DeviceInfo& device, int threads, FrameSink& sink);

  /// Brings the device's scene up to date, and shows a first picture soon.
  void begin(const Order& order);
  bool is_finished() const { return is_finished_; }
  /// Shows a better picture, unless `progress` stops it. Only begin() may follow that.
  void refine(const Progress& progress);

  /// `pointer` is a share of the picture's width and height.
  Pick pick(DVec2 pointer);
  void time_stages(bool enabled) { renderer_.time_stages(enabled); }

 private:
  void update_scene(const Order& order);
  void ride();
  void develop_again(const Order& order);
  void meter_and_focus(bool is_new_input);
  /// Gives its time without what was built for it.
  double paint(const FrameRequest& request, const SizedCamera& view, bool is_draft, const Progress& progress);
  FrameRequest request_at(Size size) const;
  bool has_steps() const { return order_.request.mode != Mode::raster && order_.pass == Pass::display; }

  Renderer renderer_;
  FrameSink& sink_;
  Order order_;
  std::shared_ptr<Scene> scene_;  // the document's, or a copy of it at another time
  double time_ = 0;
  float metered_stops_ = 0;

  DraftSize draft_size_;
  double whole_ms_ = INFINITY;  // of the last picture that had no steps
  u32 samples_ = 0;
  double all_ms_ = 0;
  bool is_finished_ = true;
};

}  // namespace twinlight::viewer
