#include "io/load_scene.h"

#include <vector>

#include "io/files.h"
#include "io/gltf/read_gltf.h"
#include "io/scene_file/read_scene_file.h"
#include "scene/validate.h"

namespace twinlight {
namespace {

Scene read_model(const std::filesystem::path& path, const Warn& warn) {
  const std::string ending = ending_of(path);
  if (ending == ".gltf" || ending == ".glb") return read_gltf(path, warn);
  throw FileError("cannot be read: a model's name must end in .gltf or .glb, and a scene's in .toml");
}

}  // namespace

Scene load_scene(const std::filesystem::path& path, const Warn& warn) {
  // Held back so that what `warn` throws reaches the caller as it is, and a failure is the only line.
  std::vector<std::string> warnings;
  const Warn keep = [&](const std::string& message) { warnings.push_back(message); };
  const Warn name_and_keep = [&](const std::string& message) { keep(path.string() + ": " + message); };
  Scene scene = is_scene_file(path) ? read_scene_file(path, keep)
                                    : naming_file(path, [&] { return read_model(path, name_and_keep); });
  naming_file(path, [&] { validate(scene, name_and_keep); });
  if (warn)
    for (const std::string& warning : warnings) warn(warning);
  return scene;
}

bool is_scene_file(const std::filesystem::path& path) { return ending_of(path) == ".toml"; }

}  // namespace twinlight
