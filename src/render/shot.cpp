#include "render/shot.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/load_scene.h"
#include "io/read_environment.h"
#include "render/options.h"
#include "scene/inspect.h"
#include "scene/pose.h"

namespace twinlight {
namespace {

Selection selection_for(const Settings& settings) {
  const TimeSettings& time = settings.time;
  Selection selection = settings.selection;
  selection.plays |= time.start || (time.is_sequence && (time.frames_per_second || !time.turntable));
  return selection;
}

}  // namespace

std::optional<Environment> make_environment(const EnvironmentChoice& choice, ReadCache* cache) {
  if (const auto* radiance = std::get_if<Vec3>(&choice)) return uniform_environment(*radiance);
  if (const auto* file = std::get_if<std::filesystem::path>(&choice)) return read_environment(*file, cache);
  if (std::get<BuiltInEnvironment>(choice) == BuiltInEnvironment::studio) return Environment::studio();
  return std::nullopt;
}

std::optional<EnvironmentChoice> replacing_environment(const Settings& settings, OwnLight own) {
  if (settings.environment || own.has_environment || own.lit_by != LitBy::nothing)
    return settings.environment;
  return BuiltInEnvironment::studio;
}

Shot plan_shot_of(std::shared_ptr<Scene> scene, OwnLight own, Settings settings) {
  Timeline timeline(*scene, settings);
  const auto [camera, size] = timeline.camera_of(0, *scene);
  FrameRequest request = settings.request;
  request.width = size.width;
  request.height = size.height;
  request.samples = settings.samples ? *settings.samples : default_samples(request.mode, *scene);
  request.exposure_stops = settings.exposure_stops.value_or(0);

  const bool is_named = settings.environment ? scene->environment.has_value() : own.has_environment;
  request.background = settings.background.value_or(
      Background{is_named ? BackgroundKind::environment : BackgroundKind::transparent});
  const bool needs_metering = own.lit_by == LitBy::models && !settings.exposure_stops;
  const bool may_be_dark = own.lit_by != LitBy::nothing && !is_named && !settings.environment;
  return {std::move(scene),   camera, request, needs_metering, may_be_dark, std::move(timeline),
          std::move(settings)};
}

Shot plan_shot(Input input, const Settings& given, ReadCache* cache) {
  const Settings settings = with_defaults(given, input.options);
  const OwnLight own = {input.lit_by, input.scene.environment.has_value()};
  if (const std::optional<EnvironmentChoice> choice = replacing_environment(settings, own)) {
    take_sun_of_sky(input);
    input.scene.environment = make_environment(*choice, cache);
  }
  return plan_shot_of(std::make_shared<Scene>(std::move(input.scene)), own, settings);
}

std::optional<Light> take_sun_of_sky(Input& input) {
  if (!std::exchange(input.has_sky, false)) return std::nullopt;
  Scene& scene = input.scene;
  Light sun = std::move(scene.lights.back());
  scene.lights.pop_back();
  if (!scene.rig.contents.lights.empty()) scene.rig.contents.lights.pop_back();
  return sun;
}

void go_to_frame(u32 frame, Shot& shot, Renderer& renderer) {
  if (shot.timeline.plays()) renderer.update(shot.scene, repose(*shot.scene, shot.timeline.time_of(frame)));
  const double focus_distance = shot.camera.lens.focus_distance;
  shot.camera = shot.timeline.camera_of(frame, *shot.scene).camera;
  if (shot.camera.lens.focus_distance == 0) shot.camera.lens.focus_distance = focus_distance;
}

Shot load_shot(const std::filesystem::path& input, const Settings& settings, const Warn& warn,
               ReadCache* cache) {
  const TimeSettings& time = settings.time;
  if (!time.is_sequence && (time.frames > 1u || time.frames_per_second || time.turntable))
    throw UsageError(
        "--frames, --fps and --turntable make a sequence, which needs `render` and {frame:04} in each "
        "output's name");
  Shot shot = plan_shot(load_for(input, settings, warn, cache), settings, cache);
  warn_of_idle_options(shot, warn);
  return shot;
}

Input load_for(const std::filesystem::path& input, const Settings& settings, const Warn& warn,
               ReadCache* cache) {
  Input loaded = load_input(input, warn, selection_for(settings), Faults::first, cache);
  // A scene file's own settings may start or stop its models.
  if (const Selection own = selection_for(with_defaults(settings, loaded.options));
      own.plays != selection_for(settings).plays && !loaded.scene.clip_names.empty())
    loaded = load_input(input, {}, own, Faults::first, cache);
  warn_if_empty(loaded.scene, input, warn);
  return loaded;
}

void warn_of_idle_options(const Shot& shot, const Warn& warn) {
  if (shot.timeline.frame_count() > 1 && !shot.timeline.changes())
    warn("nothing moves, so all frames are the same; try --turntable");
  if (shot.camera.lens.aperture > 0 && shot.request.mode != Mode::path)
    warn("the lens is ignored, since only --mode path has depth of field");
  if (shot.camera.lens.aperture == 0 && shot.settings.camera.focus_distance)
    warn("--focus-distance has no effect without --aperture or --f-stop");
}

// Rays meet a blended surface by chance, which takes more samples to even out.
u32 default_samples(Mode mode, const Scene& scene) {
  const auto is_blended = [](const Material& material) { return material.alpha_mode == AlphaMode::blend; };
  if (mode == Mode::hybrid && std::ranges::any_of(scene.materials, is_blended)) return 16;
  return mode == Mode::path ? 64 : 4;
}

bool has_elements(const Scene& scene) {
  for (const Topology topology : {Topology::triangles, Topology::lines, Topology::points})
    if (count_elements(scene, topology) > 0) return true;
  return false;
}

void warn_if_empty(const Scene& scene, const std::filesystem::path& input, const Warn& warn) {
  if (!has_elements(scene)) warn(fmt::format("{}: there is nothing to draw", input.string()));
}

}  // namespace twinlight
