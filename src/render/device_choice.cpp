#include "render/device_choice.h"

#include <fmt/core.h>

#include "core/error.h"
#include "io/scene_file/read_scene_file.h"
#include "scene/inspect.h"

namespace twinlight {
namespace {

// Measured on an H100 and its host: starting and leaving CUDA, and the nanoseconds of one CPU thread.
constexpr double kGpuStartSeconds = 0.3;
constexpr double kPerSample[] = {150, 750, 1000}, kPerTriangle[] = {500, 1000, 700};  // by mode
constexpr double kPerTexel = 20, kPerDenoisedPixel = 400;
constexpr double kThreadExponent = 0.8;  // so 16 threads do the work of 9
constexpr double kShareOfPropSeen = 0.3;

double seconds_on_cpu(double nanoseconds, int threads) {
  const int available = query_cpu().processors;
  return nanoseconds * 1e-9 / std::pow(threads > 0 ? min_of(threads, available) : available, kThreadExponent);
}

double nanoseconds_of_picture(const FrameRequest& request, double share_seen) {
  const bool is_denoised = request.mode != Mode::raster && request.is_denoised();
  const double per_pixel =
      request.is_shaded() ? request.samples * kPerSample[size_t(request.mode)] : kPerSample[0];
  return double(request.width) * request.height * (per_pixel * share_seen + is_denoised * kPerDenoisedPixel);
}

// Before the file is read. A scene file may have settings of its own.
bool is_surely_large(const Settings& settings, const std::filesystem::path& input) {
  if (is_scene_file(input) && !(settings.camera.size && settings.samples && settings.given.contains("mode")))
    return false;
  FrameRequest request = settings.request;
  if (const std::optional<Size> size = settings.camera.size) {
    request.width = size->width;
    request.height = size->height;
  }
  request.samples = settings.samples.value_or(default_samples(request.mode, {}));
  return seconds_on_cpu(nanoseconds_of_picture(request, kShareOfPropSeen), settings.threads) >
         kGpuStartSeconds;
}

}  // namespace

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

bool is_too_small_for_gpu(const Shot& shot) {
  const Scene& scene = *shot.scene;
  double texels = 0;
  for (const auto& image : scene.images) texels += double(image->texels.size());
  const Bounds bounds = world_bounds(scene);
  const DVec3 eye = shot.camera.to_world[3], margin((bounds.high - bounds.low) / 4.0);
  const bool is_among =
      bounds.is_empty() || glm::distance(glm::clamp(eye, bounds.low, bounds.high), eye) < glm::length(margin);
  const double picture = nanoseconds_of_picture(shot.request, is_among ? 1 : kShareOfPropSeen);
  const double triangles = double(count_elements(scene, Topology::triangles));
  const double nanoseconds = picture * shot.timeline.frame_count() + texels * kPerTexel +
                             triangles * kPerTriangle[size_t(shot.request.mode)];
  return seconds_on_cpu(nanoseconds, shot.settings.threads) < kGpuStartSeconds;
}

void falling_back_to_cpu(const Settings& settings, const Warn& warn, const std::function<void(bool)>& work) {
  try {
    return work(false);
  } catch (const DeviceError& error) {
    if ((settings.device && settings.device->kind) || usable_devices().size() == 1) throw;
    const std::string_view message = error.what();
    warn(fmt::format("{}, so the CPU renders instead",
                     message.substr(0, message.find(';'))));  // less its advice
  }
  work(true);
}

StartingRenderer::StartingRenderer(const Settings& settings, const std::filesystem::path& input)
    : threads_(settings.threads) {
  const DeviceChoice choice = settings.device.value_or(DeviceChoice());
  if (choice.kind || is_surely_large(settings, input))
    started_ = std::async(std::launch::async,
                          [choice, threads = threads_] { return Renderer(choose_device(choice), threads); });
}

Renderer StartingRenderer::for_shot(const Shot& shot) {
  if (started_.valid()) return started_.get();
  return Renderer(is_too_small_for_gpu(shot) ? query_cpu() : choose_device({}), threads_);
}

}  // namespace twinlight
