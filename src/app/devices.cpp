#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands.h"
#include "app/results.h"

namespace twinlight {
namespace {

Json json_of(const std::vector<DeviceInfo>& devices) {
  Json list = Json::array();
  for (const DeviceInfo& device : devices)
    list.push_back({{"device", device.id()},
                    {"name", device.name},
                    {"architecture", device.architecture},
                    {"processors", device.processors},
                    {"memory_mb", device.memory_bytes / 1'000'000},
                    {"clock_mhz", device.clock_mhz},
                    {"memory_clock_mhz", device.memory_clock_mhz},
                    {"problem", device.problem.empty() ? Json() : Json(device.problem)}});
  return {{"devices", list}};
}

std::string describe(const DeviceInfo& device) {
  std::string text =
      fmt::format("{}: {}, {} {}, {:.1f} GiB", device.name, device.architecture, device.processors,
                  device.kind == DeviceKind::cpu ? "threads" : "multiprocessors",
                  double(device.memory_bytes) / (1 << 30));
  if (device.clock_mhz > 0) text += fmt::format(", {} MHz", device.clock_mhz);
  if (device.memory_clock_mhz > 0) text += fmt::format(", memory at {} MHz", device.memory_clock_mhz);
  return text;
}

void print_devices(const std::vector<DeviceInfo>& devices) {
  std::vector<Row> rows;
  for (const DeviceInfo& device : devices) {
    const bool is_present = !device.name.empty();
    if (is_present) rows.push_back({device.id(), describe(device)});
    if (!device.problem.empty())
      rows.push_back({is_present ? "" : "cuda", "cannot be used: " + device.problem});
  }
  print_table(rows, 2);
}

}  // namespace

ExitCode run_devices(bool json) {
  std::vector<DeviceInfo> devices = query_gpus();
  devices.insert(devices.begin(), query_cpu());
  if (json)
    print_json(json_of(devices));
  else
    print_devices(devices);
  return ExitCode::done;
}

}  // namespace twinlight
