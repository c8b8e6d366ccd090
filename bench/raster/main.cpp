// Prints the rasterizer's benchmark tables as Markdown.
//
//   TWINLIGHT_DATA=FOLDER raster_bench [--help]
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "app/thread_limit.h"
#include "bench.h"
#include "render/device_choice.h"

namespace twinlight::bench {
namespace {

using NamedTable = std::pair<std::string, void (*)(const Bench&)>;

std::vector<DeviceInfo> devices_called(const std::string& name) {
  if (name.empty()) return usable_devices();
  return {choose_device({name == "cpu" ? DeviceKind::cpu : DeviceKind::cuda})};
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
    const Bench bench = {options, renderer};
    fmt::print("\n## {}: {}", device.id(), device.name);
    if (!bench.is_gpu())
      fmt::print(", {} threads", options.threads > 0 ? options.threads : device.processors);
    fmt::print("\n");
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
