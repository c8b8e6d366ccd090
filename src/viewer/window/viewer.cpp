#include "viewer/window/viewer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/files.h"
#include "post/compare.h"
#include "render/device_choice.h"
#include "render/options.h"
#include "render/outputs.h"

namespace twinlight::viewer {
namespace {

constexpr size_t kGraphedFrames = 120;

Size size_of(GLFWwindow* window) {
  Size size;
  glfwGetFramebufferSize(window, &size.width, &size.height);
  return {clamp_to(size.width, 1, kMaxImageSide), clamp_to(size.height, 1, kMaxImageSide)};
}

std::filesystem::path unused_name(Pass pass) {
  for (int number = 1;; ++number) {
    const std::filesystem::path path =
        fmt::format("twinlight-{:04}{}", number, pass == Pass::display ? ".png" : ".exr");
    if (std::error_code error; !exists(std::filesystem::symlink_status(path, error))) return path;
  }
}

}  // namespace

Viewer::Viewer(const Screen& screen, const Screen::Window& window, const std::filesystem::path& input,
               const Settings& settings, const Console& console)
    : session(input, settings, size_of(window.get()), console, glfwPostEmptyEvent),
      window_(window.get()),
      console_(console),
      main_(screen.context_beside(window), settings.threads),
      cpu_(screen.context_beside(window), settings.threads) {}

Size Viewer::window_size() const { return size_of(window_); }

std::vector<const Side*> Viewer::sides() const {
  return cpu_.is_ordered ? std::vector{&cpu_, &main_} : std::vector{&main_};
}

bool Viewer::is_finished() const {
  return std::ranges::all_of(sides(), [&](const Side* side) {
    const FrameSlots::Shown* shown = side->slots.shown();
    return shown && shown->frame.is_finished && shown->frame.order == session.order_number();
  });
}

void Viewer::say(const std::string& text) { console_.note(message = text); }

bool Viewer::take_news(Side& side) {
  const bool has_frame = side.slots.advance();
  if (has_frame) {
    const Frame& frame = side.slots.shown()->frame;
    if (side.frame_ms.size() == kGraphedFrames) side.frame_ms.erase(side.frame_ms.begin());
    side.frame_ms.push_back(float(frame.milliseconds));
    session.follow(frame);
    has_shown_any_ = true;
  }
  const Pane::News news = side.pane.take_news();
  if (news.failure && !has_shown_any_) std::rethrow_exception(news.failure);
  if (news.failure) session.report(news.failure);
  for (const auto& [click, pick] : news.picks) {
    if (pick.object_id == 0)
      message = "nothing is there";
    else if (click.sets_pivot) {
      session.steer().set_pivot(pick.position);
      say(fmt::format("turning about {:.6g},{:.6g},{:.6g}", pick.position.x, pick.position.y,
                      pick.position.z));
    } else {
      console_.result(message =
                          fmt::format("object {} {}, material {} {}", pick.object_id, in_quotes(pick.object),
                                      pick.material_id, in_quotes(pick.material)));
    }
  }
  return has_frame || news.failure || !news.picks.empty();
}

bool Viewer::poll() {
  bool has_news = session.poll();
  for (Side* side : {&main_, &cpu_}) has_news |= take_news(*side);
  const FrameSlots::Shown* shown = main_.slots.shown();
  if (!cpu_.is_ordered || !is_finished())
    psnr_.reset();
  else if (!psnr_ && shown->frame.pass == Pass::display)
    psnr_ = compare(read_back(*cpu_.slots.shown()), read_back(*shown)).psnr();
  const bool is_current = shown && !shown->frame.is_draft && shown->frame.order == session.order_number();
  if (wants_picture_ && is_current) write_picture(*shown);
  return has_news;
}

void Viewer::send_orders() {
  const bool is_split = session.choices().is_split;
  session.resize({max_of(window_size().width / (is_split ? 2 : 1), 1), window_size().height});
  main_.pane.time_stages(shows_overlay);
  cpu_.pane.time_stages(shows_overlay);
  if (std::exchange(sent_order_, session.order_number()) == session.order_number()) return;
  Order order = session.order();
  if (is_split && order.device.kind == DeviceKind::cpu) order.device = {};
  main_.pane.order(order);
  order.device = {DeviceKind::cpu};
  if (is_split || cpu_.is_ordered) cpu_.pane.order(is_split ? order : Order());
  cpu_.is_ordered = is_split;
}

void Viewer::draw_pictures() const {
  glClearColor(0.08f, 0.08f, 0.1f, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  const Size size = session.navigator().view().size;
  for (int left = 0; const Side* side : sides()) {
    if (const FrameSlots::Shown* shown = side->slots.shown())
      presenter_.draw(*shown, left, size, session.navigator().depth(), session.document()->bounds);
    left += size.width;
  }
}

std::string Viewer::title() const {
  std::string text = session.input().filename().string();
  if (const FrameSlots::Shown* shown = main_.slots.shown()) {
    const Frame& frame = shown->frame;
    text +=
        fmt::format(" - {}, {}, {}{}{}, {}", name_of(session.order().request.mode), name_of(frame.pass),
                    cpu_.is_ordered ? "cpu and " : "", frame.device.id(),
                    frame.why_copied.empty() ? " (interop)" : "", is_finished() ? "finished" : "rendering");
  }
  return text + (session.fault() ? " - error - twinlight" : " - twinlight");
}

void Viewer::choose_device(const DeviceChoice& device) {
  session.choices().device = device;
  session.choices().is_split = false;
  session.dismiss_fault();
  session.note_change();
}

void Viewer::next_device() {
  const std::vector<DeviceInfo> devices = usable_devices();
  if (devices.size() == 1) return say("there is no GPU: " + query_gpus()[0].problem);
  const FrameSlots::Shown* shown = main_.slots.shown();
  const auto current = std::ranges::find(devices, shown ? shown->frame.device.id() : "", &DeviceInfo::id);
  const DeviceInfo& next = devices[size_t(current - devices.begin() + 1) % devices.size()];
  choose_device({next.kind, next.index});
}

void Viewer::toggle_split() {
  if (usable_devices().size() == 1) return say("a split view needs a GPU: " + query_gpus()[0].problem);
  session.choices().is_split ^= true;
  session.note_change();
}

DVec2 Viewer::within_side(DVec2 pointer) const {
  const int width = session.navigator().view().size.width;
  return {cpu_.is_ordered && pointer.x >= width ? pointer.x - width : pointer.x, pointer.y};
}

void Viewer::pick(DVec2 pointer, bool sets_pivot) {
  const Size size = session.navigator().view().size;
  main_.pane.pick({(glm::floor(within_side(pointer)) + 0.5) / DVec2(size.width, size.height), sets_pivot});
}

void Viewer::write_picture(const FrameSlots::Shown& shown) try {
  wants_picture_ = false;
  const std::vector<u8> bytes = read_back(shown);
  const Pass pass = shown.frame.pass;
  PictureFile file = {unused_name(pass), encoding_of(pass), layout_of(pass, shown.frame.view.size)};
  file.pixels.data = bytes.data();
  write_pictures({&file, 1});
  say("wrote " + file.path.string());
} catch (const FileError& error) {
  say(error.what());
}

void Viewer::copy_camera() {
  const Navigator& navigator = session.navigator();
  const std::string text = camera_table(navigator.view().camera, navigator.depth(), navigator.up());
  glfwSetClipboardString(window_, text.c_str());
  console_.result(text);
  message = "copied the camera, for a scene file";
}

}  // namespace twinlight::viewer
