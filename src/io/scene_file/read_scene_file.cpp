#include "io/scene_file/read_scene_file.h"

#include <fmt/format.h>

#include "io/scene_file/sections.h"
#include "scene/append.h"

namespace twinlight {
namespace {

constexpr double kVersion = 1;

void check_version(const scene_file::Value& value) {
  const double version = value.number_or(kVersion);
  if (version > kVersion)
    value.fail(fmt::format("{} needs a newer twinlight; this one reads version {}", version, kVersion));
  if (version != kVersion) value.fail(fmt::format("must be {}", kVersion));
}

}  // namespace

Input read_scene_file(const std::filesystem::path& path, const Warn& warn, Faults faults) {
  const scene_file::Value file = scene_file::Value::parse(path, faults);
  check_version(file["version"]);
  file.allow_only({"version", "model", "camera", "light", "environment"});

  // The models take longest, so a fault in any other table is found before they are loaded.
  Scene scene, lit;
  for (const scene_file::Value& table : file["camera"].tables()) add_camera(table, scene);
  for (const scene_file::Value& table : file["light"].tables()) add_light(table, lit);
  if (file["environment"]) file.attempt([&] { set_environment(file["environment"], scene); });
  const bool sets_light = scene.environment || !lit.lights.empty() || !lit.objects.empty();
  scene.lights = std::move(lit.lights);
  const LitBy by_models = add_models(file["model"].tables(), scene, warn);
  file.throw_noted_faults();

  move_meshes(lit, scene);
  scene.objects.insert(scene.objects.end(), lit.objects.begin(), lit.objects.end());
  return {std::move(scene), sets_light ? LitBy::scene_file : by_models};
}

}  // namespace twinlight
