#include "trace/wave_runner.h"

#include "trace/wave_launch.h"

namespace twinlight {
namespace {

// One thread gathers a pixel's samples, so a large wave needs many pixels.
constexpr u32 kUsualSamplesPerWave = 256;
// Each thread of a CPU gets about this many paths between two reports of progress.
constexpr u64 kPathsPerReport = 1 << 16;

}  // namespace

WaveRunner::WaveRunner(Device& device, const PathContext& context, u64 most_pixels,
                       const FrameRequest& request, FirstHits* first_hits)
    : device_(device),
      context_(context),
      first_hits_(first_hits),
      capacity_(clamp_to(request.limits.paths_in_flight, 1u, kMostPathsInWave)),
      arrays_(device) {
  capacity_ = u32(min_of(double(capacity_), double(most_pixels) * request.samples));
  waves_.resize(Device::kIsGpu ? 1 : device.processor_count());
  for (Wave& wave : waves_) wave = allocate_wave(request.is_denoised());
}

Wave WaveRunner::allocate_wave(bool has_guides) {
  const auto queue = [&]<class State>(RayQueue<State>& of_wave) {
    of_wave = {arrays_.array<Ray>(capacity_), arrays_.array<State>(capacity_), arrays_.array<u32>(1)};
  };
  Wave wave = {};
  queue(wave.current);
  queue(wave.next);
  queue(wave.shadows);
  if (context_.is_hybrid()) queue(wave.occlusions);
  wave.hits = arrays_.array<Hit>(capacity_);
  if (Device::kIsGpu && context_.scene.has_layers) {
    wave.layered = arrays_.array<u32>(capacity_);
    wave.layered_count = arrays_.array<u32>(1);
  }
  wave.results = arrays_.array<PathResult>(capacity_);
  wave.guides.albedos = context_.film.albedo ? arrays_.array<Vec3>(capacity_) : nullptr;
  wave.guides.paths = has_guides ? arrays_.array<PathGuide>(capacity_) : nullptr;
  wave.ray_count = arrays_.copy_of(std::vector<u64>{0});
  return wave;
}

u32 WaveRunner::most_samples(u64 pixel_count) const {
  const u32 most = min_of(capacity_, max_of(kUsualSamplesPerWave, u32(capacity_ / pixel_count)));
  return first_hits_ ? min_of(most, first_hits_->most_samples(pixel_count)) : most;
}

bool WaveRunner::run(const FilmMeans& means, u32 first_sample, u32 sample_count, const Progress& progress) {
  const u64 pixel_count = means.pixel_count(), per_view = u64(means.film.width) * means.film.height;
  const u64 span = capacity_ / sample_count;  // of pixels
  const u64 spans_per_report =
      Device::kIsGpu ? 1 : waves_.size() * max_of<u64>(kPathsPerReport / (span * sample_count), 8);
  const u32* drawn_ids = first_hits_ ? first_hits_->draw(means.region, first_sample, sample_count) : nullptr;
  if (first_hits_ && !Device::kIsGpu) device_.begin_stage("paths");
  for (u64 done = 0; done < pixel_count;) {
    const u64 end = min_of(done + spans_per_report * span, pixel_count);
    const auto run_span = [&](u32 i, int thread) {
      const u64 before = done + i * span, first = means.first_pixel() + before;
      Wave wave = waves_[thread];
      wave.range = {u32(first / per_view), u32(first % per_view), u32(min_of(span, end - before)),
                    first_sample, sample_count};
      wave.drawn_ids = drawn_ids;
      wave.first_drawn_pixel = means.first_pixel();
      run_wave(wave, means);
    };
    for_each_wave(device_, u32(divide_up(end - done, span)), run_span);
    done = end;
    if (!progress) continue;
    device_.synchronize();
    if (!progress(double(done) / double(pixel_count))) return done == pixel_count;
  }
  return true;
}

void WaveRunner::run_wave(Wave wave, const FilmMeans& means) const {
  mark_stage(device_, "camera rays");
  start_paths(device_, context_, wave);
  extend_paths(device_, context_, wave);
  for (bool is_last = false; !is_last;) {
    mark_stage(device_, "shading");
    shade_paths(device_, context_, wave);
    Wave following = wave;
    std::swap(following.current, following.next);
    ++following.step;
    is_last = context_.ends_paths_at(wave.step);
    if (!is_last)
      run_both(
          device_,
          [&] {
            mark_stage(device_, "shadow rays");
            connect_lights(device_, context_, wave);
          },
          [&] {
            mark_stage(device_, "bounce rays");
            extend_paths(device_, context_, following);
          });
    retire_rays(device_, wave);
    is_last = is_last || is_known_empty(device_, wave.next.count, wave.step);
    wave = following;
  }
  mark_stage(device_, "film");
  gather_paths(device_, context_, wave, means);
}

u64 WaveRunner::ray_count() const {
  u64 total = 0;
  for (const Wave& wave : waves_) total += device_.read(wave.ray_count);
  return total;
}

}  // namespace twinlight
