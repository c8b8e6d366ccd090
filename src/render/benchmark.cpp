#include "render/benchmark.h"

#include <algorithm>

#include "core/stopwatch.h"

namespace twinlight {
namespace {

struct Budget {
  int fewest, most;
  double milliseconds;
};

// A GPU needs the warm-up to raise its clocks.
constexpr Budget kWarmUp = {1, 200, 150}, kFrames = {3, 2000, 1000}, kStageFrames = {1, 200, 300};

template <class Work>
void repeat_within(const Budget& budget, Work work) {
  const Stopwatch clock;
  for (int done = 0;
       done < budget.fewest || (done < budget.most && clock.milliseconds() < budget.milliseconds); ++done)
    work();
}

template <class Work>
double milliseconds_of(Work work) {
  const Stopwatch clock;
  work();
  return clock.milliseconds();
}

FrameStatistics render_once(Renderer& renderer, const Shot& shot) {
  return renderer.render({&shot.camera, 1}, shot.request);
}

void time_frames(Renderer& renderer, const Shot& shot, const Budget& budget, Timing& timing) {
  std::vector<double> times, ray_rates;
  repeat_within(budget, [&] {
    FrameStatistics frame;
    times.push_back(milliseconds_of([&] { frame = render_once(renderer, shot); }));
    ray_rates.push_back(double(frame.rays) / times.back() / 1000);
    timing.samples = frame.samples;
    timing.peak_bytes = frame.peak_bytes;
  });
  timing.frames = int(times.size());
  timing.median_ms = percentile(times, 0.5);
  timing.p95_ms = percentile(times, 0.95);
  timing.mrays_per_s = percentile(ray_rates, 0.5);
}

void time_stages_and_download(Renderer& renderer, const Shot& shot, Timing& timing) {
  using Stage = std::pair<std::string, std::vector<double>>;
  std::vector<Stage> stages;
  std::vector<double> downloads;
  Pixels picture;
  renderer.time_stages(true);
  repeat_within(kStageFrames, [&] {
    for (const auto& [name, milliseconds] : render_once(renderer, shot).stages_ms) {
      auto stage = std::ranges::find(stages, name, &Stage::first);
      if (stage == stages.end()) stage = stages.insert(stage, {name, {}});
      stage->second.push_back(milliseconds);
    }
    downloads.push_back(milliseconds_of([&] { picture = renderer.download(Pass::display); }));
  });
  renderer.time_stages(false);
  for (const auto& [name, times] : stages) timing.stages_ms.emplace_back(name, percentile(times, 0.5));
  timing.download_ms = percentile(downloads, 0.5);
  timing.picture.assign(picture.values<u8>().begin(), picture.values<u8>().end());
}

}  // namespace

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double rank = share * double(values.size() - 1);
  return std::lerp(values[size_t(rank)], values[size_t(std::ceil(rank))], rank - std::floor(rank));
}

double median_frame_ms(Renderer& renderer, const Shot& shot, int frames) {
  renderer.load(shot.scene);
  render_once(renderer, shot);
  Timing timing;
  time_frames(renderer, shot, {frames, frames, 0}, timing);
  return timing.median_ms;
}

Timing time_shot(Renderer& renderer, const Shot& shot, std::optional<int> repeat) {
  Timing timing;
  timing.upload_ms = milliseconds_of([&] { renderer.load(shot.scene); });
  repeat_within(kWarmUp, [&] {
    timing.build_ms += render_once(renderer, shot).build_ms;
    renderer.download(Pass::display);
  });
  time_frames(renderer, shot, repeat ? Budget{*repeat, *repeat, 0} : kFrames, timing);
  time_stages_and_download(renderer, shot, timing);
  return timing;
}

}  // namespace twinlight
