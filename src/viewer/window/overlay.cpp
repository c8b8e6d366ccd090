#include <algorithm>

#include "viewer/window/boxes.h"
#include "viewer/window/panels.h"

namespace twinlight::viewer {
namespace {

void show_side(const Side& side, u32 wanted_samples) {
  const FrameSlots::Shown& shown = *side.slots.shown();
  const Frame& frame = shown.frame;
  const FrameStatistics& statistics = frame.statistics;
  show_text("{}: {}", frame.device.id(), frame.device.name);
  show_text("{}x{}, {}", frame.view.size.width, frame.view.size.height,
            frame.is_draft ? "a draft"
                           : fmt::format("{} of {} samples in {:.1f} ms", frame.samples, wanted_samples,
                                         frame.all_milliseconds));
  const float em = ImGui::GetFontSize();
  ImGui::PushID(&side);
  ImGui::PlotHistogram("##frames", side.frame_ms.data(), int(side.frame_ms.size()), 0,
                       fmt::format("{:.2f} ms", frame.milliseconds).c_str(), 0,
                       1.4f * std::ranges::max(side.frame_ms), {18 * em, 3.5f * em});
  ImGui::PopID();
  for (const auto& [stage, milliseconds] : statistics.stages_ms)
    show_text("  {:<18}{:>9.2f} ms", stage, milliseconds);
  if (statistics.rays > 0)
    show_text("{:.1f} million rays a second", double(statistics.rays) / frame.milliseconds / 1000);
  show_text("{:.0f} MB of memory at most", double(statistics.peak_bytes) / 1e6);
  if (!shown.sensors.empty()) show_text("{}", shown.sensors);
  if (frame.metered_stops != 0) show_text("exposure metered at {:+}", frame.metered_stops);
  if (frame.why_copied.empty())
    show_text("interop, no copy: {:.2f} ms", frame.handover_milliseconds);
  else
    show_text("copied in {:.2f} ms:\n  {}", frame.handover_milliseconds, frame.why_copied);
}

// For the same work: a pixel's sample.
void show_difference(const Frame& cpu, const Frame& gpu, std::optional<double> psnr) {
  if (cpu.is_draft || gpu.is_draft) return;
  const double on_cpu = cpu.all_milliseconds / cpu.samples, on_gpu = gpu.all_milliseconds / gpu.samples;
  show_text("a sample: CPU {:.2f} ms, GPU {:.2f} ms", on_cpu, on_gpu);
  show_text("GPU: {:.2f} ms less, {:.1f}x the speed", on_cpu - on_gpu, on_cpu / on_gpu);
  if (psnr)
    show_text("{}", std::isinf(*psnr) ? "the pictures are equal"
                                      : fmt::format("the pictures agree to {:.1f} dB", *psnr));
}

}  // namespace

void show_overlay(const Viewer& viewer) {
  std::vector<const Side*> sides = viewer.sides();
  std::erase_if(sides, [](const Side* side) { return !side->slots.shown(); });
  if (sides.empty()) return;
  begin_box("overlay", {1, 0});
  for (const Side* side : sides) {
    show_side(*side, viewer.session.order().request.samples);
    ImGui::Separator();
  }
  if (sides.size() == 2)
    show_difference(sides[0]->slots.shown()->frame, sides[1]->slots.shown()->frame, viewer.psnr());
  show_text("files read in {:.0f} ms", viewer.session.reading_ms());
  ImGui::End();
}

}  // namespace twinlight::viewer
