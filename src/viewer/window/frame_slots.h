// Three OpenGL buffers between a thread that renders and the one that shows: one is shown, one waits, and one
// is being drawn. So neither thread ever waits for the other's frame.
#pragma once

#include "core/stopwatch.h"
#include "viewer/frame.h"
#include "viewer/window/gl.h"
#include "viewer/window/gpu/interop.h"

namespace twinlight::viewer {

class FrameSlots final : public FrameSink {
 public:
  struct Shown {
    Frame frame;
    std::string sensors;
    GLuint buffer = 0;
  };

  explicit FrameSlots(Screen::Window context) : context_(std::move(context)) {}

  // These two are the window's.
  /// Moves on to the newest frame, and tells whether there was one.
  bool advance();
  /// Null before the first.
  const Shown* shown() const { return shown_->buffer ? shown_ : nullptr; }

  void attach() override;
  void detach() override;
  void* begin(const DeviceInfo& device, size_t bytes) override;
  void publish(Frame frame, const std::function<Pixels()>& download) override;
  void discard() override;

 private:
  struct Slot : Shown {
    size_t capacity = 0;
    std::optional<SharedBuffer> shared;
    GLsync last_use = nullptr;  // by the context that had it before
  };

  Screen::Window context_;
  std::mutex mutex_;
  Slot slots_[3];
  Slot *shown_ = slots_, *waiting_ = slots_ + 1, *drawn_ = slots_ + 2;
  bool has_new_ = false;

  // The renderer's.
  std::map<std::string, std::string> why_copied_ = {{"cpu", "the CPU renders"}};  // by device
  double begin_ms_ = 0;
  std::string sensors_;
  std::optional<Stopwatch> since_sensors_;
};

/// The frame's bytes, from its buffer.
std::vector<u8> read_back(const FrameSlots::Shown& shown);

}  // namespace twinlight::viewer
