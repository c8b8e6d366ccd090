// Prints the rasterizer's benchmark tables as Markdown.
//
//   TWINLIGHT_DATA=FOLDER raster_bench [--help]
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/thread_limit.h"
#include "bench.h"
#include "core/error.h"
#include "peer.h"
#include "render/device_choice.h"

namespace twinlight::bench {
namespace {

using NamedTable = std::pair<std::string, void (*)(const Bench&)>;

std::vector<DeviceInfo> devices_called(const std::string& name) {
  if (name.empty()) return usable_devices();
  return {choose_device({name == "cpu" ? DeviceKind::cpu : DeviceKind::cuda})};
}

// The tables are worth having without the peer, so its absence is no failure.
std::unique_ptr<Peer> announce_peer(const DeviceInfo& device, int threads) try {
  std::unique_ptr<Peer> peer = open_peer(device, threads);
  fmt::print("\nOpenGL: {}\n", peer->name());
  return peer;
} catch (const DeviceError& error) {
  fmt::print("\nNo OpenGL: {}\n", error.what());
  return nullptr;
}

int run(int argc, char** argv) {
  // Preparing comes first, so that its first row shows what a process pays for its first frame.
  const std::vector<NamedTable> tables = {{"prepare", print_prepare_table},
                                          {"visibility", print_visibility_table},
                                          {"shaded", print_shaded_table},
                                          {"untuned", print_untuned_table}};
  Options options;
  std::string device_name;
  std::vector<std::string> chosen_tables;
  bool no_peer = false;
  CLI::App app("Times the rasterizer on the scenes in TWINLIGHT_DATA/bench and on generated ones.");
  app.add_option("--device", device_name, "Default: every device")->check(CLI::IsMember({"cpu", "cuda"}));
  app.add_option("--threads", options.threads, "Of the CPU. Default: all")->check(CLI::PositiveNumber);
  app.add_option("--table", chosen_tables, "Default: every table")->check(CLI::IsMember(tables));
  app.add_option("--only", options.only, "Run the rows whose names contain this");
  app.add_option("--frames", options.frames, "Timed frames of a row. Default: 25")
      ->check(CLI::PositiveNumber);
  app.add_flag("--no-peer", no_peer, "Leave OpenGL out");
  app.add_option("--save", options.save_folder, "Write the pictures into this folder");
  CLI11_PARSE(app, argc, argv);

  const auto thread_limit = limit_threads(options.threads);
  for (const DeviceInfo& device : devices_called(device_name)) {
    Renderer renderer(device, options.threads);
    const int threads = options.threads > 0 ? options.threads : device.processors;
    fmt::print("\n## {}: {}{}\n", device.id(), device.name,
               device.kind == DeviceKind::cpu ? fmt::format(", {} threads", threads) : "");
    const std::unique_ptr<Peer> peer = no_peer ? nullptr : announce_peer(device, threads);
    const Bench bench = {options, renderer, peer.get()};
    for (const auto& [name, print] : tables)
      if (chosen_tables.empty() || std::ranges::count(chosen_tables, name) > 0) print(bench);
  }
  return 0;
}

}  // namespace
}  // namespace twinlight::bench

int main(int argc, char** argv) try {
  return twinlight::bench::run(argc, argv);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
