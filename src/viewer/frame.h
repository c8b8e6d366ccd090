// What the window asks of a device, and what it gets.
#pragma once

#include "viewer/live_input.h"

namespace twinlight::viewer {

struct Order {
  u64 number = 0;        // rises with every change
  u64 light_number = 0;  // that of the last change to more than exposure and tone map
  std::shared_ptr<const Document> document;
  DeviceChoice device;
  SizedCamera view;
  std::optional<CameraSettings> riding;  // one of the input's own cameras, which then replaces the view's
  double time = 0;
  Pass pass = Pass::display;
  FrameRequest request;    // of the finished picture, but for its size and a metered exposure
  bool is_moving = false;  // another order is about to follow
};

struct Frame {
  u64 order = 0;
  Pass pass = Pass::display;
  SizedCamera view;  // at the size that was rendered
  bool is_draft = false, is_finished = false;
  u32 samples = 0;
  double milliseconds = 0;      // of this draft or step
  double all_milliseconds = 0;  // of all steps so far
  double handover_milliseconds = 0;
  float metered_stops = 0;
  FrameStatistics statistics;
  DeviceInfo device;
  std::string why_copied;  // empty if the device drew straight into what is shown
};

/// Where frames go. The thread that renders them makes all calls.
class FrameSink {
 public:
  virtual ~FrameSink() = default;
  /// The first call and the last.
  virtual void attach() {}
  virtual void detach() {}
  /// Memory of that device for the next frame, or null if it has to be copied.
  virtual void* begin(const DeviceInfo& device, size_t bytes) = 0;
  /// One of these follows. `download` gives the frame in host memory.
  virtual void publish(Frame frame, const std::function<Pixels()>& download) = 0;
  virtual void discard() = 0;
};

inline Pixels layout_of(Pass pass, Size size) {
  return {size.width, size.height, format_of(pass).channels, format_of(pass).type};
}

}  // namespace twinlight::viewer
