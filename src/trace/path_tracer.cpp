#include "trace/path_tracer.h"

#include "core/stopwatch.h"
#include "trace/center_rays.h"
#include "trace/wave_runner.h"

namespace twinlight {
namespace {

bool wants_paths(const PassSet& passes) {
  return passes.has(Pass::display) || passes.has(Pass::color) || passes.has(Pass::albedo);
}

// Only for choosing a tree, so a factor of two does no harm.
double expected_rays(const FrameRequest& request, size_t view_count) {
  constexpr double kRaysPerSecond = Device::kIsGpu ? 2e9 : 2e7;
  const double pixels = double(request.width) * request.height * double(view_count);
  if (!wants_paths(request.passes)) return pixels;
  const double rays_per_path = 2 * (min_of(request.bounces, 3u) + 1);
  return min_of(pixels * request.samples * rays_per_path, request.time_limit_seconds * kRaysPerSecond);
}

// Takes whole samples, in rounds that at most double their number, while the next round is likely to fit.
u32 run_against_clock(Device& device, WaveRunner& runner, const FrameRequest& request, const Stopwatch& clock,
                      const Progress& progress) {
  const double limit_ms = 1000 * request.time_limit_seconds;
  u32 done = 0;
  for (u32 round = 1; round > 0;) {
    const double started_ms = clock.milliseconds();
    runner.run(done, round, [&](double share) {
      const double of_samples = (done + share * round) / request.samples;
      if (progress) progress(min_of(max_of(of_samples, clock.milliseconds() / limit_ms), 1.0));
    });
    device.synchronize();
    done += round;
    const double now_ms = clock.milliseconds(), fitting = (limit_ms - now_ms) / (now_ms - started_ms) * round;
    round = u32(clamp_to<double>(fitting, 0, min_of(done, request.samples - done)));
  }
  if (progress) progress(1);
  return done;
}

}  // namespace

void PathTracer::prepare(const FrameRequest& request, size_t view_count) {
  tree_.prepare(device_, scene_, expected_rays(request, view_count));
  if (!lights_ && wants_paths(request.passes)) lights_.emplace(device_, scene_);
}

PathTracer::Result PathTracer::render(std::span<const View> views, const FrameRequest& request,
                                      const Film& film, const Progress& progress) {
  const Stopwatch clock;
  const u64 pixel_count = u64(film.width) * film.height * views.size();
  Result result = {0, request.samples};
  if (pixel_count == 0) return result;

  const Buffer<View> device_views(device_, views);
  OverlayMemory overlay_memory;
  const PathContext context = {
      .scene = scene_.view(),
      .tree = tree_.view(),
      .lights = lights_ ? lights_->sampler() : LightSampler{},
      .strokes = draw_stroke_overlay(device_, scene_, views, request, overlay_memory),
      .views = device_views.data(),
      .film = film,
      .bounces = min_of(request.bounces, kNone - 1),
      .seed_key = hash(request.seed),
      .footprint_scale = max_of(1 / sqrtf(float(request.samples)), 0.125f),
      .jitters = request.samples > 1,
      .two_sided = request.two_sided,
      .has_alpha_tests = tree_.has_alpha_tests()};
  if (film.wants_centers()) {
    device_.begin_stage("passes");
    trace_center_passes(device_, context, int(views.size()), request.limits.paths_in_flight);
    result.rays += pixel_count;
  }
  if (!wants_paths(request.passes)) return result;

  device_.begin_stage(Device::kIsGpu ? "camera rays" : "paths");
  const bool is_timed = request.time_limit_seconds < kInfinity;
  WaveRunner runner(device_, context, pixel_count, request, is_timed);
  if (is_timed)
    result.samples = run_against_clock(device_, runner, request, clock, progress);
  else
    runner.run(0, request.samples, progress);
  result.rays += runner.ray_count();
  return result;
}

}  // namespace twinlight
