// What GLFW reports, in order, in the framebuffer's pixels.
#pragma once

#include <deque>

#include "viewer/window/gl.h"

namespace twinlight::viewer {

struct Event {
  enum class Kind : u8 { move, button, wheel, key, drop };

  Kind kind;
  DVec2 pointer = {0, 0};
  int code = 0;  // of a button or a key
  bool is_down = false, has_shift = false;
  double amount = 0;  // the wheel's turn, or a button's time
  std::filesystem::path path;
};

class Events {
 public:
  explicit Events(GLFWwindow* window);
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;

  /// Those of one frame, which Dear ImGui hears of too. It sees only a frame's last state, so a button gets a
  /// frame of its own.
  std::vector<Event> take();

 private:
  static void add(GLFWwindow* window, Event event);

  std::deque<Event> queue_;
};

}  // namespace twinlight::viewer
