// What the user has opened and chosen. It knows no window.
#pragma once

#include "viewer/frame.h"
#include "viewer/navigator.h"

namespace twinlight::viewer {

/// For the terminal.
struct Console {
  std::function<void(const std::string&)> result, note, warning;
  std::function<void(const SceneFileFault&)> fault;
};

class Session {
 public:
  /// The window may change these, and then calls note_change().
  struct Choices {
    DeviceChoice device;
    bool is_split = false;
    Pass pass = Pass::display;
    FrameRequest request;
    double time = 0;
    bool is_playing = false;
  };

  /// `wake` is called from another thread when poll() has something to do.
  Session(const std::filesystem::path& input, Settings settings, Size size, Console console,
          std::function<void()> wake);

  /// Takes in what has been read, and tells whether there was anything. If the first input cannot be opened
  /// at all, it throws why.
  bool poll();
  /// Null until the first is read. After a fault, it stays the last good one.
  const Document* document() const { return document_.get(); }
  const std::filesystem::path& input() const { return input_; }
  const std::optional<SceneFileFault>& fault() const { return fault_; }
  const std::vector<std::string>& warnings() const { return warnings_; }
  double reading_ms() const { return reading_ms_; }
  /// Shows why something failed, until the next reading or until it is dismissed.
  void report(const std::exception_ptr& failure);
  void dismiss_fault() { fault_.reset(); }

  /// An .hdr or .exr file becomes the environment, and any other the input. If it cannot be read, what is
  /// shown stays, and is still followed.
  void open(const std::filesystem::path& path);
  const Settings& settings() const { return settings_; }
  /// For those that take a new reading.
  void change_settings(const std::function<void(Settings&)>& change);

  Choices& choices() { return choices_; }
  void note_change(bool is_moving = false) {
    light_number_ = ++order_number_;
    is_moving_ = is_moving;
  }
  /// In its place for exposure and tone map, which keep the samples.
  void note_new_look() { ++order_number_; }
  void set_time(double seconds);
  void advance(double seconds);
  double duration() const;
  bool has_animation() const;

  const Navigator& navigator() const { return navigator_; }
  /// Leaves the input's own camera.
  Navigator& steer();
  void resize(Size size);
  void reframe();
  /// One of the input's cameras, from 0.
  void ride(size_t camera);
  bool is_riding() const { return riding_.has_value(); }
  /// Tells where a camera of the input has got to.
  void follow(const Frame& frame);

  u64 order_number() const { return order_number_; }
  Order order() const;

 private:
  void take(std::shared_ptr<const Document> document);
  void take_settings(const Shot& shot, const Shot* before);
  void set_view(const SizedCamera& view);
  void read_again();
  void undo_opening();

  std::filesystem::path input_;
  Settings settings_;
  Console console_;
  std::shared_ptr<const Document> document_;
  std::optional<SceneFileFault> fault_;
  std::vector<std::string> warnings_;
  double reading_ms_ = 0;

  Choices choices_;
  Navigator navigator_;
  std::optional<CameraSettings> riding_;
  u64 order_number_ = 0, light_number_ = 0, riding_since_ = 0;
  bool is_moving_ = false, keeps_fault_ = false;
  LiveInput live_input_;
};

}  // namespace twinlight::viewer
