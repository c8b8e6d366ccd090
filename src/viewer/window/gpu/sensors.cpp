// NVML comes with the driver, and its header with neither that nor Debian. Its calls return 0 on success.
#include "viewer/window/gpu/sensors.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <vector>

#include "viewer/window/gpu/interop.h"

namespace twinlight::viewer {
namespace {

template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  const auto function = library ? reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name)) : nullptr;
  return function && function(arguments...) == 0;
}

}  // namespace

std::string read_sensors(int gpu) {
  constexpr int kCoreSensor = 0;
  static const bool is_ready = call("nvmlInit_v2");
  void* device = nullptr;
  if (!is_ready || !call("nvmlDeviceGetHandleByPciBusId_v2", pci_bus_of(gpu).c_str(), &device)) return "";
  std::vector<std::string> parts;
  unsigned values[2] = {};  // the load has a second one, of the memory
  if (call("nvmlDeviceGetUtilizationRates", device, values))
    parts.push_back(fmt::format("load {}%", values[0]));
  if (call("nvmlDeviceGetTemperature", device, kCoreSensor, values))
    parts.push_back(fmt::format("{} C", values[0]));
  if (call("nvmlDeviceGetPowerUsage", device, values)) parts.push_back(fmt::format("{} W", values[0] / 1000));
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace twinlight::viewer
