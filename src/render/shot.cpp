#include "render/shot.h"

#include <fmt/core.h>

#include "io/load_scene.h"
#include "io/read_environment.h"
#include "render/camera_choice.h"
#include "scene/inspect.h"

namespace twinlight {
namespace {

constexpr u32 kPathSamples = 64, kRasterSamples = 4;

// A model without a camera is a prop, and what glows on it is a detail that would not light it.
bool has_own_light(const Scene& scene, InputKind kind) {
  const bool is_staged = kind == InputKind::scene_file || !scene.cameras.empty();
  return !scene.lights.empty() || (is_staged && has_emitters(scene));
}

std::optional<Environment> make_environment(const EnvironmentChoice& choice) {
  if (const auto* radiance = std::get_if<Vec3>(&choice)) return Environment::constant(*radiance);
  if (const auto* file = std::get_if<std::filesystem::path>(&choice)) return read_environment(*file);
  if (std::get<BuiltInEnvironment>(choice) == BuiltInEnvironment::studio) return Environment::studio();
  return std::nullopt;
}

}  // namespace

Shot plan_shot(Scene scene, InputKind kind, const Settings& settings) {
  const auto [camera, size] = choose_camera(scene, settings.camera);
  FrameRequest request = settings.request;
  request.width = size.width;
  request.height = size.height;
  request.samples = settings.samples.value_or(request.mode == Mode::path ? kPathSamples : kRasterSamples);
  request.exposure_stops = settings.exposure_stops.value_or(0);

  if (settings.environment) scene.environment = make_environment(*settings.environment);
  const bool is_named = scene.environment.has_value(), is_lit = has_own_light(scene, kind);
  if (!settings.environment && !is_named && !is_lit) scene.environment = Environment::studio();
  request.background = settings.background.value_or(
      Background{is_named ? BackgroundKind::environment : BackgroundKind::transparent});

  const bool needs_metering = kind == InputKind::model && is_lit && !settings.exposure_stops;
  return {std::make_shared<const Scene>(std::move(scene)), camera, request, needs_metering};
}

Shot load_shot(const std::filesystem::path& input, const Settings& settings, const Warn& warn) {
  Scene scene = load_scene(input, warn);
  warn_if_empty(scene, input, warn);
  return plan_shot(std::move(scene), is_scene_file(input) ? InputKind::scene_file : InputKind::model,
                   settings);
}

void warn_if_empty(const Scene& scene, const std::filesystem::path& input, const Warn& warn) {
  for (const Topology topology : {Topology::triangles, Topology::lines, Topology::points})
    if (count_elements(scene, topology) > 0) return;
  warn(fmt::format("{}: there is nothing to draw", input.string()));
}

}  // namespace twinlight
