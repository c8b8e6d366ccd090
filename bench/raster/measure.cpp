#include "measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "io/write_picture.h"
#include "table.h"

namespace twinlight::bench {

Workload load_still(const Bench& bench, const std::string& name, Scene scene) {
  const Camera camera = scene.cameras.front();
  Workload workload = {name, std::make_shared<Scene>(std::move(scene)),
                       [camera](double) { return Views{camera}; }};
  bench.renderer.load(workload.scene);
  return workload;
}

double frame_ms(const Bench& bench, const Workload& workload) {
  const double ms = median_over_lap(workload.path, bench.options.frames, [&](const Views& views) {
    const Stopwatch clock;
    bench.renderer.render(views, workload.request);
    return clock.milliseconds();
  });
  save_picture(bench, workload.name, bench.renderer.download(Pass::display));
  return ms;
}

double Stages::of(const std::string& name) const {
  for (const auto& [stage, time] : milliseconds)
    if (stage == name) return time;
  throw std::runtime_error(fmt::format("the frame has no stage called {}", name));
}

std::string Stages::text() const {
  std::vector<std::string> parts;
  for (const auto& [stage, time] : milliseconds) parts.push_back(stage + " " + figure(time));
  return fmt::to_string(fmt::join(parts, ", "));
}

Stages time_stages(const Bench& bench, const Workload& workload) {
  std::vector<std::string> order;
  std::map<std::string, std::vector<double>> times;
  bench.renderer.time_stages(true);
  for_each_timed_frame(workload.path, bench.options.frames, [&](const Views& views, bool counts) {
    const FrameStatistics frame = bench.renderer.render(views, workload.request);
    if (!counts) return;
    for (const auto& [stage, time] : frame.stages_ms) {
      if (!times.contains(stage)) order.push_back(stage);
      times[stage].push_back(time);
    }
  });
  bench.renderer.time_stages(false);

  Stages stages;
  for (const std::string& stage : order)
    stages.milliseconds.emplace_back(stage, percentile(times[stage], 0.5));
  return stages;
}

void save_picture(const Bench& bench, const std::string& name, const Pixels& pixels) {
  if (bench.options.save_folder.empty()) return;
  std::string stem = bench.renderer.device().id() + " " + name;
  std::ranges::replace_if(stem, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
  std::filesystem::create_directories(bench.options.save_folder);
  const PictureFile file = {bench.options.save_folder / (stem + ".png"), Encoding::srgb, pixels};
  write_pictures({&file, 1});
}

}  // namespace twinlight::bench
