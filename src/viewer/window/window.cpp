#include "viewer/window/window.h"

#include <imgui.h>

#include <utility>

#include "viewer/window/controls.h"
#include "viewer/window/panels.h"
#include "viewer/window/widgets.h"

namespace twinlight::viewer {
namespace {

// Dear ImGui fits a box to what it held a frame before.
constexpr int kSettlingFrames = 2;
// Not every display holds a program to its own rate, and a CPU has better things to do.
constexpr double kShortestFrameSeconds = 1.0 / 125;

class Loop {
 public:
  Loop(GLFWwindow* window, Viewer& viewer)
      : window_(window), viewer_(viewer), events_(window), controls_(viewer) {}

  void run() {
    for (int frames_owed = kSettlingFrames; !glfwWindowShouldClose(window_);) {
      if (frames_owed == 0) {
        glfwWaitEvents();
        last_seconds_ = glfwGetTime() - kShortestFrameSeconds;
      }
      std::this_thread::sleep_for(
          std::chrono::duration<double>(last_seconds_ + kShortestFrameSeconds - glfwGetTime()));
      glfwPollEvents();
      const bool was_woken = frames_owed == 0, is_busy = draw_frame();
      frames_owed = was_woken || is_busy ? kSettlingFrames : frames_owed - 1;
    }
  }

 private:
  // Tells whether something is still going on.
  bool draw_frame() {
    const double now = glfwGetTime(), seconds = now - std::exchange(last_seconds_, now);
    const bool has_news = viewer_.poll();
    const std::vector<Event> events = events_.take();
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    widgets_.begin(viewer_.window_size(), scale, seconds);
    const bool flies = controls_.advance(seconds);
    for (const Event& event : events) controls_.handle(event, ImGui::GetIO().WantCaptureMouse);
    viewer_.advance(seconds);
    if (viewer_.shows_panel) show_panel(viewer_);
    if (viewer_.shows_overlay) show_overlay(viewer_);
    show_messages(viewer_);
    viewer_.send_orders();

    viewer_.draw_pictures();
    widgets_.draw();
    glfwSwapBuffers(window_);
    if (const std::string title = viewer_.title(); title != title_)
      glfwSetWindowTitle(window_, (title_ = title).c_str());
    return has_news || flies || !events.empty() || viewer_.session.choices().is_playing;
  }

  GLFWwindow* window_;
  Viewer& viewer_;
  Widgets widgets_;
  Events events_;
  Controls controls_;
  double last_seconds_ = 0;
  std::string title_;
};

}  // namespace

void run_window(const std::filesystem::path& input, const Settings& settings, const Console& console) {
  const Screen screen(input);
  const Screen::Window window = screen.open_window(settings.camera.size.value_or(Size{1280, 720}));
  glfwSwapInterval(1);
  Viewer viewer(screen, window, input, settings, console);
  Loop(window.get(), viewer).run();
  // The threads may take a moment to stop.
  glfwHideWindow(window.get());
}

}  // namespace twinlight::viewer
