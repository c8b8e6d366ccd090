// The session with its pictures: all that keys and panels act on.
#pragma once

#include "viewer/pane.h"
#include "viewer/session.h"
#include "viewer/window/presenter.h"

namespace twinlight::viewer {

/// One of the pictures.
struct Side {
  Side(Screen::Window context, int threads)
      : slots(std::move(context)), pane(slots, threads, glfwPostEmptyEvent) {}

  FrameSlots slots;
  Pane pane;
  bool is_ordered = false;
  std::vector<float> frame_ms;  // of the latest frames
};

class Viewer {
 public:
  Viewer(const Screen& screen, const Screen::Window& window, const std::filesystem::path& input,
         const Settings& settings, const Console& console);

  Session session;
  bool shows_panel = true, shows_overlay = true, shows_help = false, flies = false;
  std::string message;  // the answer to the last click or key

  /// Takes in what the other threads have finished, and tells whether there was anything.
  bool poll();
  /// Time stands still for a picture that is to be saved.
  void advance(double seconds) {
    if (!wants_picture_) session.advance(seconds);
  }
  /// Tells them what has changed.
  void send_orders();
  void draw_pictures() const;

  /// From the left. The CPU has the first of two.
  std::vector<const Side*> sides() const;
  Size window_size() const;
  /// Whether every picture has all its samples.
  bool is_finished() const;
  /// In decibels, of two finished colour pictures.
  std::optional<double> psnr() const { return psnr_; }
  std::string title() const;

  void choose_device(const DeviceChoice& device);
  void next_device();
  void toggle_split();
  /// In the window's pixels.
  void pick(DVec2 pointer, bool sets_pivot);
  DVec2 within_side(DVec2 pointer) const;
  /// Waits for one of the full size.
  void save_picture() { wants_picture_ = true; }
  void copy_camera();
  void close() const { glfwSetWindowShouldClose(window_, true); }

 private:
  bool take_news(Side& side);
  void write_picture(const FrameSlots::Shown& shown);
  void say(const std::string& text);

  GLFWwindow* window_;
  Console console_;
  Presenter presenter_;
  // The first shows the chosen device, or the GPU of a split view.
  Side main_, cpu_;
  u64 sent_order_ = 0;
  bool wants_picture_ = false, has_shown_any_ = false;
  std::optional<double> psnr_;
};

}  // namespace twinlight::viewer
