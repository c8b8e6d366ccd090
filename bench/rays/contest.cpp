#include "contest.h"

#include <fmt/core.h>

#include <algorithm>

#include "ray_sets.h"
#include "table.h"

namespace twinlight::bench {
namespace {

// Tracers round differently, so a ray that grazes an edge may pass it in one and not in another.
constexpr double kMostDifferentShare = 1e-4;

struct Score {
  double build_ms = 0;
  double trace_ms[3] = {};  // by RayKind
  size_t different = 0;     // hits, from the first tracer's
  bool is_right = true;
};

// The tracers take turns, so that a slow spell of the machine costs them alike.
template <class Work>
std::vector<double> median_times(const Tracers& tracers, int repeats, const Work& work) {
  std::vector<std::vector<double>> times(tracers.size());
  for (int repeat = 0; repeat < repeats; ++repeat)
    for (size_t i = 0; i < tracers.size(); ++i) {
      if (backend_is_gpu()) work(*tracers[i]);  // pays for the change of driver
      times[i].push_back(work(*tracers[i]));
    }
  std::vector<double> medians;
  for (std::vector<double>& own : times) {
    std::ranges::sort(own);
    medians.push_back(own[(own.size() - 1) / 2]);
  }
  return medians;
}

// Another triangle at the same distance is as good a hit: they share an edge or a plane.
bool agree(Hit a, Hit b, RayKind kind, float tolerance) {
  if (a.id == kNone || b.id == kNone) return a.id == b.id;
  return kind == RayKind::shadow || fabsf(a.t - b.t) <= tolerance;
}

bool is_exact(Hit found, Hit right, RayKind kind) {
  return agree(found, right, kind, 0) && (kind == RayKind::shadow || found.id == right.id);
}

// Adds one set of rays to the scores, and returns the first tracer's hits.
std::vector<Hit> score_rays(const Contest& contest, const Soup& soup, const std::vector<Ray>& rays,
                            RayKind kind, std::vector<Score>& scores) {
  for (const auto& tracer : contest.tracers) tracer->load(rays, kind);
  const auto times =
      median_times(contest.tracers, contest.repeats, [](Tracer& tracer) { return tracer.trace(); });

  const u32 stride = backend_is_gpu() ? 1021 : 8191;  // primes, so that samples fall all over a tile
  const std::vector<Hit> samples = brute_force(soup.triangles, rays, stride);
  std::vector<Hit> first = contest.tracers.front()->hits();
  const float tolerance = 1e-5f * length(soup.bounds.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    const std::vector<Hit> hits = contest.tracers[i]->hits();
    size_t different = 0, wrong = 0;
    for (size_t ray = 0; ray < rays.size(); ++ray)
      different += !agree(hits[ray], first[ray], kind, tolerance);
    for (size_t sample = 0; i < contest.own_count && sample < samples.size(); ++sample)
      wrong += !is_exact(hits[sample * stride], samples[sample], kind);
    scores[i].trace_ms[int(kind)] = times[i];
    scores[i].different += different;
    scores[i].is_right &= wrong == 0 && different <= std::ceil(kMostDifferentShare * rays.size());
  }
  return first;
}

}  // namespace

bool Contest::run(const std::string& title, const Soup& soup, const std::vector<Ray>& primary) const {
  std::vector<Score> scores;
  for (const double ms :
       median_times(tracers, builds, [&](Tracer& tracer) { return tracer.build(soup.triangles); }))
    scores.push_back({.build_ms = ms});
  const std::vector<Hit> hits = score_rays(*this, soup, primary, RayKind::primary, scores);
  const SecondaryRays secondary = secondary_rays(primary, hits, soup.triangles, soup.bounds);
  score_rays(*this, soup, secondary.diffuse, RayKind::diffuse, scores);
  score_rays(*this, soup, secondary.shadow, RayKind::shadow, scores);

  const bool has_peer = own_count < tracers.size();
  Table table(fmt::format("{}: Mrays/s of {} primary rays, and {} of each other kind{}", title,
                          primary.size(), secondary.diffuse.size(),
                          has_peer ? " (times as fast as " + tracers[own_count]->name() + ")" : ""));
  for (size_t i = 0; i < scores.size(); ++i) {
    const Score &score = scores[i], &peer = scores[has_peer ? own_count : i];
    const auto cell = [&](double value, double ms, double peer_ms) {
      return figure(value) + (&score == &peer ? "" : " (" + speedup(ms, peer_ms) + ")");
    };
    const auto speed = [&](RayKind kind, size_t rays) {
      const double ms = score.trace_ms[int(kind)];
      return cell(rays / ms / 1e3, ms, peer.trace_ms[int(kind)]);
    };
    table.add_row({{"Tracer", tracers[i]->name()},
                   {"Build, ms", cell(score.build_ms, score.build_ms, peer.build_ms)},
                   {"Primary", speed(RayKind::primary, primary.size())},
                   {"Diffuse", speed(RayKind::diffuse, secondary.diffuse.size())},
                   {"Shadow", speed(RayKind::shadow, secondary.shadow.size())},
                   {"Different hits", std::to_string(score.different)},
                   {"Check", score.is_right ? "passed" : "FAILED"}});
  }
  return std::ranges::all_of(scores, &Score::is_right);
}

}  // namespace twinlight::bench
