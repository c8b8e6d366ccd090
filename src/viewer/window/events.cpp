#include "viewer/window/events.h"

#include <imgui.h>

namespace twinlight::viewer {

using Kind = Event::Kind;

void Events::add(GLFWwindow* window, Event event) {
  static_cast<Events*>(glfwGetWindowUserPointer(window))->queue_.push_back(std::move(event));
}

Events::Events(GLFWwindow* window) {
  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window, [](GLFWwindow* own, double x, double y) {
    int in_pixels = 0, in_units = 0;
    glfwGetFramebufferSize(own, &in_pixels, nullptr);
    glfwGetWindowSize(own, &in_units, nullptr);
    add(own, {Kind::move, DVec2(x, y) * (double(in_pixels) / max_of(in_units, 1))});
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* own, int button, int action, int modifiers) {
    add(own,
        {Kind::button, {}, button, action == GLFW_PRESS, bool(modifiers & GLFW_MOD_SHIFT), glfwGetTime()});
  });
  glfwSetScrollCallback(
      window, [](GLFWwindow* own, double /*x*/, double y) { add(own, {.kind = Kind::wheel, .amount = y}); });
  glfwSetKeyCallback(window, [](GLFWwindow* own, int key, int /*scancode*/, int action, int modifiers) {
    if (action != GLFW_REPEAT)
      add(own, {Kind::key, {}, key, action == GLFW_PRESS, bool(modifiers & GLFW_MOD_SHIFT)});
  });
  glfwSetDropCallback(window, [](GLFWwindow* own, int count, const char** paths) {
    for (const char* path : std::span(paths, count)) add(own, {.kind = Kind::drop, .path = path});
  });
}

std::vector<Event> Events::take() {
  ImGuiIO& io = ImGui::GetIO();
  std::vector<Event> events;
  while (!queue_.empty() &&
         (events.empty() || (queue_.front().kind != Kind::button && events[0].kind != Kind::button))) {
    const Event& event = events.emplace_back(std::move(queue_.front()));
    queue_.pop_front();
    if (event.kind == Kind::move) io.MousePos = {float(event.pointer.x), float(event.pointer.y)};
    if (event.kind == Kind::wheel) io.MouseWheel += float(event.amount);
    if (event.kind == Kind::button && event.code < ImGuiMouseButton_COUNT)
      io.MouseDown[event.code] = event.is_down;
  }
  return events;
}

}  // namespace twinlight::viewer
