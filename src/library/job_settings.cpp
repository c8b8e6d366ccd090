#include "library/job_settings.h"

#include <fmt/format.h>

#include <algorithm>

#include "render/options.h"

namespace twinlight {
namespace {

void refuse_options(const Options& options, std::initializer_list<std::string_view> names,
                    std::string_view reason) {
  for (const auto& [name, text] : options)
    if (std::ranges::count(names, name) > 0) throw UsageError(fmt::format("--{} {}", name, reason));
}

void note_sequence(TimeSettings& time) {
  time.is_sequence = time.frames || time.frames_per_second || time.turntable;
}

}  // namespace

Settings settings_from(const Options& options) {
  Settings settings;
  for (auto given = options.begin(); given != options.end(); ++given) {
    const Option& option = find_option(given->first);
    for (const auto& [earlier, text] : std::span(options.begin(), given))
      if (!option.rivalry.empty() && earlier != option.name && find_option(earlier).rivalry == option.rivalry)
        throw UsageError(fmt::format("--{} excludes {}", earlier, option.flag()));
    option.apply(settings, given->second);
  }
  note_sequence(settings.time);
  return settings;
}

void refuse_beside_cameras(const Job& job) {
  if (!job.cameras) return;
  refuse_options(job.options, {"camera", "pose", "eye", "target", "up", "frames", "fps", "turntable"},
                 "cannot be given with cameras");
  if (!job.cameras->intrinsics.empty() || !job.cameras->projections.empty())
    refuse_options(job.options, {"fov-y", "ortho-height", "intrinsics", "f-stop"},
                   "cannot be given with cameras that have a projection");
}

Settings settings_from(const Job& job, const Options& defaults, const Options& of_input) {
  refuse_options(job.options, {"device", "threads", "variant", "animation", "strict"},
                 "is chosen when the scene is loaded");
  Settings settings = with_defaults(settings_from(job.options), defaults);
  note_sequence(settings.time);
  settings = with_defaults(std::move(settings), of_input);
  if (!job.cameras) return settings;

  refuse_beside_cameras(job);
  CameraSettings& camera = settings.camera;
  if (!job.cameras->intrinsics.empty() && !camera.size)
    throw UsageError("cameras with intrinsics need the --size that those are for");
  if ((camera.aperture > 0.0 || camera.f_stop) && !camera.focus_distance)
    throw UsageError("cameras with a lens need --focus-distance");
  camera.eye = DVec3(0, 0, 1);
  camera.target = DVec3(0);
  camera.up.reset();
  if (!camera.aperture && !camera.f_stop) camera.aperture = 0;
  settings.time = {.start = settings.time.start};
  return settings;
}

Warn warner(bool is_strict, Warn given) {
  if (is_strict) return [](const std::string& message) { throw FileError(message); };
  if (given) return given;
  return [](const std::string& message) { fmt::print(stderr, "warning: {}\n", message); };
}

PassSet passes_named(std::span<const std::string> names) {
  if (names.empty()) throw UsageError("passes: there are none");
  PassSet passes;
  for (const std::string& name : names) {
    const auto* found = std::ranges::find(kPassFormats, name, &PassFormat::name);
    if (found == kPassFormats.end()) {
      std::vector<std::string_view> all;
      std::ranges::transform(kPassFormats, std::back_inserter(all), &PassFormat::name);
      throw UsageError(fmt::format("there is no pass '{}'; expected one of {}", name, fmt::join(all, ", ")));
    }
    passes.add(Pass(found - kPassFormats.begin()));
  }
  if (passes.has(Pass::color)) passes.add(Pass::display);
  return passes;
}

}  // namespace twinlight
