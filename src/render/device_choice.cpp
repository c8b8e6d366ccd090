#include "render/device_choice.h"

#include <fmt/core.h>

#include "core/error.h"

namespace twinlight {

DeviceInfo choose_device(const DeviceChoice& choice) {
  if (choice.kind == DeviceKind::cpu) return query_cpu();
  if (!choice.kind) {
    const std::vector<DeviceInfo> devices = usable_devices();
    return devices[devices.size() > 1 ? 1 : 0];
  }
  const std::vector<DeviceInfo> gpus = query_gpus();
  const DeviceInfo& gpu = gpus[min_of(size_t(choice.index), gpus.size() - 1)];
  if (!gpu.problem.empty())
    throw DeviceError(fmt::format("cannot use cuda:{}: {}", choice.index, gpu.problem));
  if (gpu.index != choice.index)
    throw DeviceError(fmt::format("cannot use cuda:{}: the last GPU is {}", choice.index, gpu.id()));
  return gpu;
}

std::vector<DeviceInfo> usable_devices() {
  std::vector<DeviceInfo> devices = {query_cpu()};
  for (DeviceInfo& gpu : query_gpus())
    if (gpu.problem.empty()) devices.push_back(std::move(gpu));
  return devices;
}

std::future<Renderer> start_renderer(const Settings& settings) {
  return std::async(std::launch::async,
                    [choice = settings.device.value_or(DeviceChoice()), threads = settings.threads] {
                      return Renderer(choose_device(choice), threads);
                    });
}

}  // namespace twinlight
