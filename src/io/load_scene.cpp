#include "io/load_scene.h"

#include <fmt/core.h>

#include "io/read_model.h"
#include "io/scene_file/read_scene_file.h"
#include "scene/pose.h"

namespace twinlight {
namespace {

void check_selection(const Scene& scene, const Selection& selection) {
  const auto refuse = [](std::string_view kind, const std::string& name,
                         const std::vector<std::string>& names) {
    throw UsageError(
        fmt::format("--{0}: there is no {0} '{1}'; the input has {2}", kind, name, list_of_choices(names)));
  };
  for (const std::string& name : selection.variants)
    if (!find_named(scene.variant_names, name)) refuse("variant", name, scene.variant_names);
  for (const std::string& name : selection.animations)
    if (name != "all" && !find_named(scene.clip_names, name)) refuse("animation", name, scene.clip_names);
}

}  // namespace

Input load_input(const std::filesystem::path& path, const Warn& warn, const Selection& selection,
                 Faults faults, ReadCache* cache) {
  // Held back so that what `warn` throws reaches the caller as it is, and a failure is the only line.
  std::vector<std::string> warnings;
  const Warn keep = [&](const std::string& message) { warnings.push_back(message); };
  const auto pass_warnings_on = [&] {
    if (warn)
      for (const std::string& warning : warnings) warn(warning);
  };
  Input input;
  try {
    input = is_scene_file(path) ? read_scene_file(path, selection, keep, faults, cache)
                                : read_model(path, selection, keep, cache);
  } catch (const SceneFileFaults&) {
    if (faults == Faults::all) pass_warnings_on();
    throw;
  }
  check_selection(input.scene, selection);
  pose(input.scene, 0);
  drop_still_parts(input.scene.rig);
  pass_warnings_on();
  return input;
}

Scene load_scene(const std::filesystem::path& path, const Warn& warn, const Selection& selection) {
  return load_input(path, warn, selection).scene;
}

}  // namespace twinlight
