#include "trace/rounds.h"

#include "trace/wave_runner.h"

namespace twinlight {
namespace {

// A round that is this short is finished even after a stop, which leaves all pixels equal.
constexpr double kBriefMs = 250;
// A guess at the paths that one multiprocessor or thread follows in that time.
constexpr u64 kBriefPaths = 1 << (Device::kIsGpu ? 19 : 17);
// Long rounds are faster, because a pixel's samples share their caches. But a stop cuts them short, so they
// add at most this share to the samples so far.
constexpr double kMostGrowth = 0.25;

}  // namespace

Rounds::Rounds(Device& device, WaveRunner& runner, const FrameRequest& request, u64 all_pixels,
               const Stopwatch& clock, const Progress& progress)
    : device_(device),
      runner_(runner),
      request_(request),
      clock_(clock),
      progress_(progress),
      all_pixels_(all_pixels) {}

u32 Rounds::first_round(u64 pixel_count) const {
  if (is_timed() || is_stopped_) return 1;
  const u32 most = min_of(runner_.most_samples(pixel_count), request_.samples);
  return progress_ ? u32(clamp_to<u64>(kBriefPaths * device_.processor_count() / pixel_count, 1, most))
                   : most;
}

u32 Rounds::next_round(u32 done, double ms_per_sample) const {
  if (is_stopped_) return 0;
  double round = last_sample() - done;
  if (progress_) round = min_of(round, max_of(kBriefMs / ms_per_sample, 1 + kMostGrowth * done));
  if (is_timed()) {
    // The rate is trusted only for as many samples as it has been seen to hold for.
    const double fitting = (1000 * request_.time_limit_seconds - clock_.milliseconds()) / ms_per_sample;
    round = clamp_to<double>(fitting, 0, min_of<double>(round, done));
  }
  return u32(round);
}

void Rounds::report(double pixels_done) {
  const double of_time = clock_.milliseconds() / (1000 * request_.time_limit_seconds);
  is_stopped_ |= !progress_(min_of(max_of(pixels_done / double(all_pixels_), of_time), 1.0));
}

SampleCounts Rounds::sample(const FilmMeans& means) {
  const u64 pixel_count = means.pixel_count();
  u32 done = request_.step ? request_.step->first : 0;
  double ms_per_sample = 0;
  for (u32 round = min_of(first_round(pixel_count), last_sample() - done); round > 0;
       round = min_of(next_round(done, ms_per_sample), runner_.most_samples(pixel_count))) {
    const Stopwatch round_clock;
    const bool must_finish = !request_.step && round * ms_per_sample <= kBriefMs;
    const Progress of_round = [&](double share) {
      report(double(finished_pixels_) + double(pixel_count) * ((done + share * round) / request_.samples));
      return must_finish || !is_stopped_;
    };
    const bool is_whole = runner_.run(means, done, round, progress_ ? of_round : nullptr);
    if (!is_whole) {
      finished_pixels_ += pixel_count;
      return SampleCounts{done, done + round};
    }
    if (is_timed()) device_.synchronize();
    done += round;
    ms_per_sample = max_of(round_clock.milliseconds() / round, 1e-9);
  }
  finished_pixels_ += pixel_count;
  return {done, done};
}

}  // namespace twinlight
