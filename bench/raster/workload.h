// What one row draws, and the timing loop that both renderers go through.
#pragma once

#include <functional>
#include <memory>

#include "core/stopwatch.h"
#include "post/frame_request.h"
#include "render/benchmark.h"
#include "scene/scene.h"

namespace twinlight::bench {

using Views = std::vector<Camera>;

/// The views of a frame at a time from 0 to 1.
using CameraPath = std::function<Views(double)>;

struct Workload {
  std::string name;
  std::shared_ptr<const Scene> scene;
  CameraPath path;
  FrameRequest request = {.width = 1920, .height = 1080, .shadows = false};
};

/// Calls `draw(views, counts)` for untimed laps of the path, then for one that counts and ends at time 1.
/// Work so slow that a lap would take over five seconds gets three frames at most.
template <class Draw>
void for_each_timed_frame(const CameraPath& path, int frames, Draw draw) {
  constexpr double kLongestLapMs = 5000;
  constexpr double kWarmUpMs = 150;  // lets a GPU raise its clocks
  draw(path(0), false);              // builds and compiles
  const Stopwatch warm_up;
  draw(path(0), false);
  if (warm_up.milliseconds() * frames > kLongestLapMs) frames = min_of(frames, 3);

  const auto lap = [&](bool counts) {
    for (int frame = 0; frame < frames; ++frame)
      draw(path(frames > 1 ? double(frame) / (frames - 1) : 1), counts);
  };
  while (warm_up.milliseconds() < kWarmUpMs) lap(false);
  lap(true);
}

/// The median of the times that `draw(views)` returns.
template <class Draw>
double median_over_lap(const CameraPath& path, int frames, Draw draw) {
  std::vector<double> times;
  for_each_timed_frame(path, frames, [&](const Views& views, bool counts) {
    const double time = draw(views);
    if (counts) times.push_back(time);
  });
  return percentile(times, 0.5);
}

}  // namespace twinlight::bench
