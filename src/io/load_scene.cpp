#include "io/load_scene.h"

#include <vector>

#include "io/files.h"
#include "io/gltf/read_gltf.h"
#include "scene/validate.h"

namespace twinlight {

Scene load_scene(const std::filesystem::path& path, const Warn& warn) {
  // Held back so that what `warn` throws reaches the caller as it is, and a failure is the only line.
  std::vector<std::string> warnings;
  const Warn collect = [&](const std::string& message) {
    warnings.push_back(path.string() + ": " + message);
  };
  Scene scene = naming_file(path, [&] {
    const std::string ending = ending_of(path);
    if (ending != ".gltf" && ending != ".glb") throw FileError("the name must end in .gltf, .glb or .toml");
    return read_gltf(path, collect);
  });
  naming_file(path, [&] { validate(scene, collect); });
  if (warn)
    for (const std::string& warning : warnings) warn(warning);
  return scene;
}

bool is_scene_file(const std::filesystem::path& path) { return ending_of(path) == ".toml"; }

}  // namespace twinlight
