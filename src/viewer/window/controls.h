// What the mouse and the keys do.
#pragma once

#include <set>

#include "viewer/window/events.h"
#include "viewer/window/viewer.h"

namespace twinlight::viewer {

/// `color` is shown as `display`.
inline constexpr Pass kShownPasses[] = {Pass::display,  Pass::albedo,        Pass::depth,    Pass::distance,
                                        Pass::normal,   Pass::normal_camera, Pass::position, Pass::id,
                                        Pass::material, Pass::triangle};

class Controls {
 public:
  explicit Controls(Viewer& viewer) : viewer_(viewer) {}

  void handle(const Event& event, bool is_over_widget);
  /// Flies on while a key is held, and tells whether one is.
  bool advance(double seconds);

  /// What to press, and what that does.
  static std::vector<std::pair<std::string_view, std::string_view>> help();

 private:
  void press(const Event& event);
  void release(const Event& event);
  void drag(DVec2 step);
  void turn_wheel(double amount);

  struct Drag {
    int button;
    bool has_shift;
    DVec2 start;
    bool has_moved = false;
  };

  Viewer& viewer_;
  DVec2 pointer_ = {0, 0};
  std::optional<Drag> drag_;
  double last_click_seconds_ = -1;
  DVec2 last_click_ = {0, 0};
  std::set<int> held_;
  double speed_ = 1;
};

}  // namespace twinlight::viewer
