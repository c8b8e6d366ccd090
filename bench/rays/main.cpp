// Prints, as Markdown, how fast twinlight and a peer build their trees and trace the same rays.
//
//   TWINLIGHT_DATA=FOLDER bench_rays_BACKEND [--help]
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/thread_limit.h"
#include "contest.h"
#include "core/error.h"
#include "io/load_scene.h"
#include "peers.h"
#include "ray_sets.h"

namespace twinlight::bench {
namespace {

struct Viewpoint {
  DVec3 eye, target;
  double fov_y_degrees;
};

const std::vector<std::pair<std::string, Viewpoint>> kScenes = {
    {"sponza", {{-9, 2, -0.3}, {10, 4.5, -0.3}, 60}},
    {"dragon", {{-0.006, 0.15, 0.2}, {-0.006, 0.122, 0}, 45}}};

struct Options {
  std::filesystem::path data;
  std::vector<std::string> scenes, skipped;
  std::string peer = backend_is_gpu() ? "vulkan" : "embree";
  std::vector<int> size = {3840, 2160};
  int threads = tbb::info::default_concurrency(), builds = backend_is_gpu() ? 15 : 3, repeats = 15;
};

// The table is worth having without the peer, so its absence is no failure.
Tracers peer_or_none(const Options& options) try {
  if (options.peer == "none") return {};
  const DeviceKind device = backend_is_gpu() ? DeviceKind::cuda : DeviceKind::cpu;
  return open_peer(options.peer, {device, options.threads, u32(options.size[0])});
} catch (const DeviceError& error) {
  fmt::print("\nNo peer: {}\n", error.what());
  return {};
}

Contest gather(const Options& options) {
  Contest contest = {.builds = options.builds, .repeats = options.repeats};
  const auto enter = [&](Tracers tracers) {
    for (auto& tracer : tracers) {
      const auto is_named = [&](const std::string& part) {
        return tracer->name().find(part) != std::string::npos;
      };
      if (std::ranges::none_of(options.skipped, is_named)) contest.tracers.push_back(std::move(tracer));
    }
  };
  enter(own_tracers(options.threads));
  contest.own_count = contest.tracers.size();
  if (contest.own_count == 0) throw UsageError("--skip must leave one of twinlight's trees");
  enter(peer_or_none(options));
  return contest;
}

bool print_tables(const Options& options) {
  const int width = options.size[0], height = options.size[1];
  if (width % 8 || height % 4) throw UsageError("--size must be in whole tiles of 8x4");
  const auto thread_limit = limit_threads(options.threads);
  fmt::print("## Rays on {}\n",
             backend_is_gpu() ? "the GPU" : fmt::format("the CPU, threads: {}", options.threads));
  const Contest contest = gather(options);
  const Warn warn = [](const std::string& message) { fmt::print(stderr, "{}\n", message); };
  bool is_right = true;
  for (const auto& [name, viewpoint] : kScenes) {
    if (!options.scenes.empty() && std::ranges::count(options.scenes, name) == 0) continue;
    const Soup soup = soup_of(load_scene(options.data / "bench" / (name + ".glb"), warn));
    const Camera camera = {"", look_at(viewpoint.eye, viewpoint.target),
                           Perspective{viewpoint.fov_y_degrees}};
    is_right &=
        contest.run(name, soup, primary_rays(View::of(camera, soup.origin, width, height), width, height));
  }
  return is_right;
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app("Times the tree's build and traversal beside a peer's, and checks the hits.");
  app.option_defaults()->always_capture_default();
  app.add_option("--data", options.data, "Holds bench/sponza.glb and dragon.glb")
      ->envname("TWINLIGHT_DATA")
      ->required();
  app.add_option("--scene", options.scenes, "Default: both")->check(CLI::IsMember(kScenes));
  app.add_option("--size", options.size, "WIDTHxHEIGHT of the primary rays")
      ->delimiter('x')
      ->expected(2)
      ->check(CLI::Range(64, 16384));
  app.add_option("--threads", options.threads, "Of the CPU. One is timed by its own clock")
      ->check(CLI::Range(1, options.threads));
  app.add_option("--repeats", options.repeats, "Timed runs of each set of rays")->check(CLI::PositiveNumber);
  app.add_option("--builds", options.builds, "Timed builds of each tree")->check(CLI::PositiveNumber);
  app.add_option("--peer", options.peer)->check(CLI::IsMember({"embree", "vulkan", "none"}));
  app.add_option("--skip", options.skipped, "Leave out the tracers whose names contain one of these");
  CLI11_PARSE(app, argc, argv);
  return print_tables(options) ? 0 : 1;
}

}  // namespace
}  // namespace twinlight::bench

int main(int argc, char** argv) try {
  return twinlight::bench::run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
