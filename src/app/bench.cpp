#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.h"
#include "app/console.h"
#include "app/results.h"
#include "app/thread_limit.h"
#include "post/compare.h"
#include "render/benchmark.h"
#include "render/device_choice.h"
#include "render/options.h"
#include "render/preview.h"

namespace twinlight {
namespace {

constexpr double kPsnrOfEqualPictures = 100;

struct Run {
  DeviceInfo device;
  Timing timing;

  double memory_mb() const { return double(timing.peak_bytes) / 1e6; }
};

struct Report {
  FrameRequest request;
  double load_ms = 0;
  std::vector<Run> runs;  // if there are several, the CPU is first

  bool has_both() const { return runs.size() > 1; }
  double speedup() const { return runs[0].timing.median_ms / runs[1].timing.median_ms; }
  double psnr() const {
    return std::min(compare(runs[0].timing.picture, runs[1].timing.picture).psnr(), kPsnrOfEqualPictures);
  }
};

Json json_of(const Report& report) {
  Json json = {{"width", report.request.width}, {"height", report.request.height}, {"runs", Json::array()}};
  for (const Run& run : report.runs) {
    const Timing& timing = run.timing;
    Json entry = {{"device", run.device.id()},
                  {"name", run.device.name},
                  {"mode", name_of(report.request.mode)},
                  {"spp", timing.samples},
                  {"frames", timing.frames},
                  {"frame_ms", {{"median", timing.median_ms}, {"p95", timing.p95_ms}}},
                  {"stages_ms", Json::object()},
                  {"load_ms", report.load_ms},
                  {"upload_ms", timing.upload_ms},
                  {"build_ms", timing.build_ms},
                  {"download_ms", timing.download_ms},
                  {"memory_mb", run.memory_mb()}};
    for (const auto& [name, milliseconds] : timing.stages_ms) entry["stages_ms"][name] = milliseconds;
    if (timing.mrays_per_s > 0) entry["mrays_per_s"] = timing.mrays_per_s;
    json["runs"].push_back(entry);
  }
  if (report.has_both()) json.update({{"speedup", report.speedup()}, {"psnr", report.psnr()}});
  return json;
}

void print_report(const Report& report) {
  fmt::print("{}x{}, {}, {} spp; times in ms\n\n", report.request.width, report.request.height,
             name_of(report.request.mode), report.request.samples);
  std::vector<Row> rows = {
      {"device", "frames", "median", "p95", "load", "upload", "build", "download", "MB", "Mrays/s"}};
  for (const Run& run : report.runs) {
    const Timing& t = run.timing;
    rows.push_back({run.device.id(), std::to_string(t.frames), time_text(t.median_ms), time_text(t.p95_ms),
                    time_text(report.load_ms), time_text(t.upload_ms), time_text(t.build_ms),
                    time_text(t.download_ms), fmt::format("{:.0f}", run.memory_mb()),
                    t.mrays_per_s > 0 ? fmt::format("{:.1f}", t.mrays_per_s) : "-"});
  }
  print_table(rows, 1);
  for (const Run& run : report.runs) {
    fmt::print("\nStages on {} ({})\n", run.device.id(), run.device.name);
    std::vector<Row> stages;
    for (const auto& [name, milliseconds] : run.timing.stages_ms)
      stages.push_back({"  " + name, time_text(milliseconds)});
    print_table(stages, 1);
  }
  if (report.has_both())
    fmt::print("\n{} against cpu: speed-up {:.1f}x, PSNR {:.1f} dB\n", report.runs[1].device.id(),
               report.speedup(), report.psnr());
}

// On a renderer of its own, so that every timed one starts cold and renders the same picture.
void focus_and_meter(Shot& shot, int threads) {
  if (!shot.needs_metering && shot.camera.lens.aperture == 0) return;
  Renderer renderer(query_cpu(), threads);
  renderer.load(shot.scene);
  focus(renderer, shot);
  if (shot.needs_metering) shot.request.exposure_stops = meter_preview(renderer, shot).stops;
}

}  // namespace

ExitCode run_bench(const BenchArguments& arguments) {
  const Settings& settings = arguments.settings;
  const tbb::global_control thread_limit = limit_threads(settings.threads);
  // One thing after another, so that none disturbs the timing of the next.
  const std::vector<DeviceInfo> devices =
      settings.device ? std::vector{choose_device(*settings.device)} : usable_devices();
  const Stopwatch loading;
  Shot shot = load_shot(arguments.input, settings, warning_printer(settings.strict));
  Report report = {shot.request, loading.milliseconds()};
  focus_and_meter(shot, settings.threads);
  for (const DeviceInfo& device : devices) {
    Renderer renderer(device, settings.threads);
    report.runs.push_back({device, time_shot(renderer, shot, arguments.repeat)});
  }
  if (arguments.json)
    print_json(json_of(report));
  else
    print_report(report);
  return ExitCode::done;
}

}  // namespace twinlight
