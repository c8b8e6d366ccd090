// Times the viewer: what showing a frame adds to rendering it, and how soon a saved edit shows.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <fstream>

#include "render/device_choice.h"
#include "table.h"
#include "viewer/window/viewer.h"

namespace twinlight::bench {
namespace {

namespace fs = std::filesystem;
using viewer::Viewer;

constexpr int kFrames = 60, kEdits = 11;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void save_scene(const fs::path& path, const fs::path& model, int edit) {
  std::ofstream(path) << fmt::format(
      "version = 1\n[[model]]\npath = '''{}'''\n[[shape]]\ntype = 'box'\nmaterial.roughness = {}\n",
      fs::absolute(model).string(), 0.3 + 0.01 * edit);
}

// Returns when a frame of an order after that one can be drawn.
const viewer::Frame& frame_after(u64 order, Viewer& view, bool wants_finished) {
  for (;; glfwWaitEventsTimeout(0.1)) {
    view.poll();
    view.send_orders();
    if (view.session.fault()) throw FileError(view.session.fault()->message);
    const viewer::FrameSlots::Shown* shown = view.sides()[0]->slots.shown();
    if (shown && shown->frame.order > order && (!wants_finished || view.is_finished())) return shown->frame;
  }
}

Cells measure(const fs::path& model, const fs::path& scene, const DeviceInfo& device) {
  save_scene(scene, model, 0);
  const viewer::Screen screen(scene);
  const viewer::Screen::Window window = screen.open_window({1920, 1080});
  Settings settings;
  settings.device = {device.kind, device.index};
  settings.request.mode = Mode::raster;
  const auto ignore = [](const auto&) {};
  Viewer view(screen, window, scene, settings, {ignore, ignore, ignore, ignore});
  const bool is_copied = !frame_after(0, view, true).why_copied.empty();

  std::vector<double> handover, drawing, edits;
  for (int i = 0; i < kFrames; ++i) {
    const u64 order = view.session.order_number();
    view.session.steer().orbit({1, 0});
    handover.push_back(frame_after(order, view, true).handover_milliseconds);
    const Stopwatch clock;
    view.draw_pictures();
    glFinish();
    drawing.push_back(clock.milliseconds());
    glfwSwapBuffers(window.get());
    glFinish();
  }
  for (int edit = 1; edit <= kEdits; ++edit) {
    const u64 order = frame_after(0, view, true).order;
    const Stopwatch clock;
    save_scene(scene, model, edit);
    frame_after(order, view, false);
    edits.push_back(clock.milliseconds());
  }
  return {{"Device", device.id()},
          {"Way", is_copied ? "copied" : "interop"},
          {"Handing over, ms", figure(median(handover))},
          {"Drawing, ms", figure(median(drawing))},
          {"From a material edit to its frame, ms", figure(median(edits))}};
}

}  // namespace
}  // namespace twinlight::bench

int main(int argc, char** argv) try {
  CLI::App program("Times the viewer's window at 1920x1080.");
  std::filesystem::path model, scene;
  program.add_option("model", model, "What to show.")->required()->check(CLI::ExistingFile);
  program.add_option("scene", scene, "A new scene file, to write and edit.")
      ->required()
      ->check(CLI::NonexistentPath);
  std::string only;
  program.add_option("--device", only, "Default: every device")->check(CLI::IsMember({"cpu", "cuda"}));
  CLI11_PARSE(program, argc, argv);
  twinlight::bench::Table table("The viewer");
  for (const twinlight::DeviceInfo& device : twinlight::usable_devices())
    if (device.id().starts_with(only)) table.add_row(twinlight::bench::measure(model, scene, device));
  std::filesystem::remove(scene);
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
