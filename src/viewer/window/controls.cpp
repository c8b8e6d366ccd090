#include "viewer/window/controls.h"

#include <algorithm>
#include <utility>

namespace twinlight::viewer {
namespace {

constexpr double kClickPixels = 4, kDoubleClickSeconds = 0.4, kZoomPerNotch = 1.15;

// Shift goes the other way round.
void next_mode(Viewer& viewer, bool back) {
  Mode& mode = viewer.session.choices().request.mode;
  mode = Mode((int(mode) + (back ? 2 : 1)) % 3);
  viewer.session.note_change();
}

void next_pass(Viewer& viewer, bool back) {
  Pass& pass = viewer.session.choices().pass;
  const size_t count = std::size(kShownPasses),
               at = std::ranges::find(kShownPasses, pass) - std::begin(kShownPasses);
  pass = kShownPasses[(at + (back ? count - 1 : 1)) % count];
  viewer.session.note_change();
}

void toggle_edges(Viewer& viewer, bool /*back*/) {
  float& width = viewer.session.choices().request.wireframe_width;
  width = width > 0 ? 0 : 1;
  viewer.session.note_change();
}

void toggle_flying(Viewer& viewer, bool /*back*/) {
  viewer.flies ^= true;
  viewer.message = viewer.flies ? "flying: drag to look around, and turn the wheel for speed" : "orbiting";
}

struct Binding {
  int key;
  std::string_view name, help;
  void (*act)(Viewer& viewer, bool has_shift);
};

constexpr Binding kBindings[] = {
    {GLFW_KEY_F, "F", "Fly or orbit", toggle_flying},
    {GLFW_KEY_R, "R", "Frame everything", [](Viewer& v, bool) { v.session.reframe(); }},
    {GLFW_KEY_1, "1", "From the front; with Shift, the back",
     [](Viewer& v, bool back) { v.session.steer().look_from({0, 0, back ? -1 : 1}); }},
    {GLFW_KEY_3, "3", "From the right; with Shift, the left",
     [](Viewer& v, bool back) { v.session.steer().look_from({back ? -1 : 1, 0, 0}); }},
    {GLFW_KEY_7, "7", "From above; with Shift, below",
     [](Viewer& v, bool back) { v.session.steer().look_from({0, back ? -1 : 1, 0}); }},
    {GLFW_KEY_5, "5", "Orthographic or perspective",
     [](Viewer& v, bool) { v.session.steer().toggle_orthographic(); }},
    {GLFW_KEY_0, "0", "The input's first camera", [](Viewer& v, bool) { v.session.ride(0); }},
    {GLFW_KEY_M, "M", "The next mode", next_mode},
    {GLFW_KEY_P, "P", "The next pass", next_pass},
    {GLFW_KEY_V, "V", "The next device", [](Viewer& v, bool) { v.next_device(); }},
    {GLFW_KEY_B, "B", "Both the CPU and the GPU, side by side", [](Viewer& v, bool) { v.toggle_split(); }},
    {GLFW_KEY_X, "X", "Triangle edges, in raster", toggle_edges},
    {GLFW_KEY_SPACE, "Space", "Play or pause",
     [](Viewer& v, bool) { v.session.choices().is_playing ^= v.session.has_animation(); }},
    {GLFW_KEY_F12, "F12", "Save the picture", [](Viewer& v, bool) { v.save_picture(); }},
    {GLFW_KEY_C, "C", "Copy the camera, as text for a scene file", [](Viewer& v, bool) { v.copy_camera(); }},
    {GLFW_KEY_TAB, "Tab", "The panel", [](Viewer& v, bool) { v.shows_panel ^= true; }},
    {GLFW_KEY_Z, "Z", "The overlay of times", [](Viewer& v, bool) { v.shows_overlay ^= true; }},
    {GLFW_KEY_H, "H", "This list", [](Viewer& v, bool) { v.shows_help ^= true; }},
    {GLFW_KEY_ESCAPE, "Escape", "Quit", [](Viewer& v, bool) { v.close(); }}};

int without_keypad(int key) {
  return key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9 ? key - GLFW_KEY_KP_0 + GLFW_KEY_0 : key;
}

}  // namespace

std::vector<std::pair<std::string_view, std::string_view>> Controls::help() {
  std::vector<std::pair<std::string_view, std::string_view>> lines = {
      {"Left drag", "Orbit, or look around"},
      {"Middle or Shift drag", "Pan"},
      {"Wheel or right drag", "Zoom to the pointer"},
      {"Click", "Name the object and its material"},
      {"Double click", "Turn about that point, and focus there"},
      {"W A S D Q E", "Move; faster with Shift"},
      {"Drop a file", "Open a model, a scene or an environment"}};
  for (const Binding& binding : kBindings) lines.emplace_back(binding.name, binding.help);
  return lines;
}

void Controls::handle(const Event& event, bool is_over_widget) {
  switch (event.kind) {
    case Event::Kind::move:
      if (drag_ && (drag_->has_moved || glm::distance(event.pointer, drag_->start) > kClickPixels))
        drag(event.pointer - (std::exchange(drag_->has_moved, true) ? pointer_ : drag_->start));
      pointer_ = event.pointer;
      break;
    case Event::Kind::button:
      if (!event.is_down) release(event);
      if (event.is_down && !is_over_widget) drag_ = {event.code, event.has_shift, pointer_};
      break;
    case Event::Kind::wheel:
      if (!is_over_widget) turn_wheel(event.amount);
      break;
    case Event::Kind::key:
      if (event.is_down)
        press(event);
      else
        held_.erase(event.code);
      break;
    case Event::Kind::drop:
      viewer_.session.open(event.path);
  }
}

void Controls::press(const Event& event) {
  held_.insert(event.code);
  const Binding* binding = std::ranges::find(kBindings, without_keypad(event.code), &Binding::key);
  if (binding != std::end(kBindings)) binding->act(viewer_, event.has_shift);
}

void Controls::release(const Event& event) {
  if (!drag_ || drag_->button != event.code) return;
  if (std::exchange(drag_, std::nullopt)->has_moved || event.code == GLFW_MOUSE_BUTTON_RIGHT) return;
  const bool is_second = event.amount - last_click_seconds_ < kDoubleClickSeconds &&
                         glm::distance(pointer_, last_click_) <= kClickPixels;
  viewer_.pick(pointer_, is_second || event.code == GLFW_MOUSE_BUTTON_MIDDLE);
  last_click_seconds_ = is_second ? -1 : event.amount;
  last_click_ = pointer_;
}

void Controls::drag(DVec2 step) {
  Navigator& navigator = viewer_.session.steer();
  if (drag_->button == GLFW_MOUSE_BUTTON_RIGHT)
    navigator.zoom(std::exp(3 * step.y / navigator.view().size.height), viewer_.within_side(drag_->start));
  else if (drag_->button == GLFW_MOUSE_BUTTON_MIDDLE || drag_->has_shift)
    navigator.pan(step);
  else if (viewer_.flies)
    navigator.look(step);
  else
    navigator.orbit(step);
}

void Controls::turn_wheel(double amount) {
  if (viewer_.flies)
    speed_ = clamp_to(speed_ * std::pow(kZoomPerNotch, amount), 1e-3, 1e3);
  else
    viewer_.session.steer().zoom(std::pow(kZoomPerNotch, -amount), viewer_.within_side(pointer_));
}

bool Controls::advance(double seconds) {
  const auto along = [&](int forth, int back) {
    return double(held_.contains(forth)) - double(held_.contains(back));
  };
  const DVec3 direction(along(GLFW_KEY_D, GLFW_KEY_A), along(GLFW_KEY_E, GLFW_KEY_Q),
                        along(GLFW_KEY_S, GLFW_KEY_W));
  if (direction == DVec3(0)) return false;
  // It takes two seconds to reach where the pivot was, at any scale.
  const double haste = held_.contains(GLFW_KEY_LEFT_SHIFT) || held_.contains(GLFW_KEY_RIGHT_SHIFT) ? 4 : 1;
  Navigator& navigator = viewer_.session.steer();
  navigator.fly(direction * (navigator.depth() / 2 * speed_ * haste * seconds));
  return true;
}

}  // namespace twinlight::viewer
